// Two cores that touch the same global memory, at least one writing, with no signal to keep them in order.
// Each core keeps its own log, and logs are compared only when a round is over, so threads change no finding.
// Nothing orders two cores within a round. Against earlier rounds, their clocks decide.
#include <algorithm>

#include "checks/core_clashes.h"

namespace opsim::core_races {
namespace {

class CoreRaces : public LaunchObserver {
public:
    CoreRaces(const Launch& launch, const Chip& chip)
        : launch_(launch), chip_(chip), writable_(launch), logs_(launch.CoreCount())
    {
    }

    std::unique_ptr<CoreObserver> Watch(Core& core) override
    {
        return KeepLog(core, writable_, sent_, *(logs_[core.number()] = std::make_unique<CoreLog>()));
    }

    void OnCoresMet(LaunchReport& report) override
    {
        for (; started_ < logs_.size() && logs_[started_] != nullptr; ++started_) {
            present_.push_back(started_);
        }
        busy_.clear();
        for (const uint32_t core : present_) {
            CoreLog& log = *logs_[core];
            for (const auto& track : log.round.all) {
                track->use = track->use == kRefetch && !log.handshakes.HasSpun() ? kRead : track->use;
                busy_.push_back({core, track.get()});
            }
            log.order.EndRound(core, sent_);
        }
        if (!busy_.empty() && busy_.front().core != busy_.back().core) {
            CompareWithinRound();
        }
        for (size_t index = 0; hasPast_ && index < busy_.size(); ++index) {
            CompareWithPast(busy_[index].core, *busy_[index].track);
        }
        clashes_.ReportNew(launch_, chip_.core.cacheLineBytes, report);
        if (!std::all_of(present_.begin(), present_.end(), [&](uint32_t core) { return logs_[core]->hasEnded; })) {
            OutdateCaches();
            Remember();
        }
    }

private:
    struct Busy {
        uint32_t core;
        Track* track;
    };

    bool ShakeHands(const Touch& earlier, const Touch& later) const
    {
        const Handshakes &from = logs_[earlier.core]->handshakes, &to = logs_[later.core]->handshakes;
        const uint32_t before = StageIn(earlier.mark->tag), after = StageIn(later.mark->tag);
        const bool isSignalled = before < from.lastSignalStage || earlier.use == kSignal;
        return earlier.use < kStore &&
               ((isSignalled && after >= to.firstPollStage) ||
                (to.HasSpun() && before < from.lastFlushStage && after >= to.firstRefetchStage));
    }

    // Without the reads that are far from any write.
    std::vector<Touch> TouchesByAddress() const
    {
        RangeMap written;
        for (const auto& [core, track] : busy_) {
            written.Assign(track->use >= kWrite ? track->hull : Range{}, {});
        }
        std::vector<Touch> touches;
        for (const auto& [core, track] : busy_) {
            if (written.Meets(track->hull)) {
                track->Expand();
                for (const RangeMap::Piece piece : track->pieces.All()) {
                    touches.push_back({piece.range, &piece.mark, core, track->use});
                }
            }
        }
        std::stable_sort(touches.begin(), touches.end(),
                         [](const Touch& a, const Touch& b) { return a.bytes.begin < b.bytes.begin; });
        return touches;
    }

    void CompareWithinRound()
    {
        const std::vector<Touch> touches = TouchesByAddress();
        std::vector<const Touch*> open;
        for (const Touch& touch : touches) {
            size_t kept = 0;
            int twins = 0;
            for (const Touch* other : open) {
                if (other->bytes.end <= touch.bytes.begin) {
                    continue;
                }
                open[kept++] = other;
                twins += other->use == touch.use && other->bytes.end >= touch.bytes.end &&
                         SameCall(other->mark->at, touch.mark->at);
                if (touch.core != other->core && MayClash(touch.use, other->use) && !ShakeHands(touch, *other) &&
                    !ShakeHands(*other, touch)) {
                    clashes_.Note(touch, *other);
                }
            }
            open.resize(kept);
            // Whatever would clash with it clashes with one of two other cores that do the same.
            if (twins < 2) {
                open.push_back(&touch);
            }
        }
    }

    static bool MayClash(Use a, Use b) { return RuleFor(a, b) != nullptr || RuleFor(b, a) != nullptr; }
    static bool MayClash(const Track& a, const Track& b) { return Meet(a.hull, b.hull) && MayClash(a.use, b.use); }

    void CompareWithPast(uint32_t core, Track& track)
    {
        for (const uint32_t other : present_) {
            const CoreLog& log = *logs_[other];
            if (other == core || !Meet(log.pastHull, track.hull)) {
                continue;
            }
            Epochs known = logs_[core]->order.known().Of(other);
            if (track.knownToPipe != nullptr) {
                Join(known, track.knownToPipe->Of(other));
            }
            if (std::equal(known.begin(), known.end(), log.pastEpochs.begin(), std::greater_equal<>())) {
                continue;
            }
            for (const auto& earlier : log.past.all) {
                if (earlier->lastEpoch > known[IndexOf(earlier->pipe)] && MayClash(track, *earlier)) {
                    CompareWithTrack(core, track, other, *earlier, known);
                }
            }
        }
        for (const auto& earlier : departed_.all) {
            if (MayClash(track, *earlier)) {
                ForEachOverlap(track, *earlier, [&](RangeMap::Piece piece, RangeMap::Piece before) {
                    Judge({piece.range, &piece.mark, core, track.use},
                          {before.range, &before.mark, EpochIn(before.mark.tag), earlier->use}, nullptr);
                });
            }
        }
    }

    void CompareWithTrack(uint32_t core, Track& track, uint32_t other, Track& earlier, const Epochs& known)
    {
        const CoreKind& kind = launch_.shape.IsCube(other) ? chip_.cube : chip_.core;
        ForEachOverlap(track, earlier, [&](RangeMap::Piece piece, RangeMap::Piece before) {
            if (EpochIn(before.mark.tag) > known[IndexOf(earlier.pipe)]) {
                const bool wasSignalled =
                    earlier.pipe != Pipe::Scalar && StageIn(before.mark.tag) <= known[IndexOf(Pipe::Scalar)];
                Judge({piece.range, &piece.mark, core, track.use}, {before.range, &before.mark, other, earlier.use},
                      wasSignalled ? kind.NameOf(earlier.pipe) : nullptr);
            }
        });
    }

    void Judge(const Touch& touch, const Touch& earlier, const char* unawaited)
    {
        if (!ShakeHands(earlier, touch)) {
            clashes_.Note(touch, earlier, unawaited);
        }
    }

    // Leaps through the two in turn.
    template <typename Visit>
    static void ForEachOverlap(Track& track, Track& earlier, Visit visit)
    {
        earlier.Expand();
        for (Range rest = track.hull;;) {
            const RangeMap::Pieces before = earlier.pieces.Within(rest);
            if (before.empty()) {
                return;
            }
            track.Expand();
            RangeMap::Pieces pieces = track.pieces.Within({(*before).range.begin, rest.end});
            for (; !pieces.empty() && (*pieces).range.begin < (*before).range.end; ++pieces) {
                visit(*pieces, *before);
                if ((*pieces).range.end > (*before).range.end) {
                    break;
                }
            }
            if (pieces.empty()) {
                return;
            }
            rest.begin = Max((*before).range.end, (*pieces).range.begin);
        }
    }

    // What the other cores wrote is not in the lines that a core has cached.
    void OutdateCaches()
    {
        for (const uint32_t reader : present_) {
            ScalarCache& cache = logs_[reader]->cache;
            for (size_t index = 0; !cache.empty() && !logs_[reader]->hasEnded && index < busy_.size(); ++index) {
                const auto& [writer, track] = busy_[index];
                if (writer != reader && Writes(track->use) && cache.Meets(track->hull)) {
                    for (const RangeMap::Piece piece : track->pieces.All()) {
                        cache.NoteWrite(piece.range, piece.mark);
                    }
                }
            }
        }
    }

    void Remember()
    {
        for (const auto& [core, track] : busy_) {
            CoreLog& log = *logs_[core];
            Append(log.past, *track, [](Mark mark) { return mark; });
            log.pastHull = Hull(log.pastHull, track->hull);
            uint32_t& epoch = log.pastEpochs[IndexOf(track->pipe)];
            epoch = std::max(epoch, track->lastEpoch);
            hasPast_ = true;
        }
        for (const Busy& busy : busy_) {
            logs_[busy.core]->round.all.clear();
        }
        if (launch_.blockCount > chip_.BlocksAtOnce(launch_.shape)) {
            DropEndedBlocks();
        }
    }

    template <typename Remark>
    static void Append(Tracks& tracks, const Track& later, Remark remark)
    {
        Track& track = tracks.For(later.region, later.use, later.pipe);
        track.hull = Hull(track.hull, later.hull);
        track.lastEpoch = std::max(track.lastEpoch, later.lastEpoch);
        if (later.pieces.size() != 0 || track.deferred.AreMany()) {
            track.Expand();
        }
        for (const RangeMap::Piece piece : later.pieces.All()) {
            track.pieces.Assign(piece.range, remark(piece.mark));
        }
        track.deferred.Add(later.deferred, remark);
    }

    // Blocks that take turns cannot wait for each other, so nothing comes after what an ended one has done.
    void DropEndedBlocks()
    {
        const auto departs = [&](uint32_t core) {
            const auto first = logs_.begin() + launch_.shape.BlockOf(core) * launch_.shape.Cores();
            if (!std::all_of(first, first + launch_.shape.Cores(),
                             [](const auto& log) { return log && log->hasEnded; })) {
                return false;
            }
            for (const auto& track : std::exchange(logs_[core]->past.all, {})) {
                Append(departed_, *track,
                       [&](Mark mark) { return Mark{mark.by, mark.at, TagOf(core, StageIn(mark.tag))}; });
            }
            return true;
        };
        present_.erase(std::remove_if(present_.begin(), present_.end(), departs), present_.end());
    }

    const Launch& launch_;
    const Chip& chip_;
    WritableMemory writable_;
    std::vector<std::unique_ptr<CoreLog>> logs_;  // by core, from its start
    uint32_t started_ = 0;
    std::vector<uint32_t> present_;
    std::vector<Busy> busy_;  // the tracks of this round
    bool hasPast_ = false;
    Tracks departed_;  // of the cores that are no longer present, with their numbers in place of epochs
    SentSignals sent_;
    Clashes clashes_;
};

const ObserverRegistration kRegistration{kCoreRacesRank, WatchLaunch<CoreRaces>};

}  // namespace
}  // namespace opsim::core_races
