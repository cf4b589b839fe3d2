// Keeps the log of one core, and follows its scalar cache.
#include "checks/core_log.h"

namespace opsim::core_races {
namespace {

// Stores that outlast a signal are few, and need no track for each region.
constexpr uint16_t kAnyRegion = Address::kNoOwner;

class Logger : public CoreObserver {
public:
    Logger(Core& core, const WritableMemory& writable, const SentSignals& sent, CoreLog& log)
        : core_(core),
          writable_(writable),
          sent_(sent),
          log_(log),
          order_(log.order),
          hands_(log.handshakes),
          pipes_(*core.Attached<PipeClocks*>()),
          hasCompany_(core.launch().CoreCount() > 1)
    {
        log.cache.lineBytes = core.kind().cacheLineBytes;
    }
    ~Logger() override { log_.hasEnded = true; }

    void OnInstruction(const Instruction& instruction, const Footprint& footprint) override
    {
        for (const Access& access : footprint.accesses) {
            // Bytes past a tensor's end are a finding already.
            if (SpaceOf(access) == Space::Global && !IsEmpty(writable_.Of(access.operand.address))) {
                LogAccess(instruction, footprint, access);
            }
        }
    }

    Range QuietAround(const Footprint& footprint, Range window) const override
    {
        const Access& access = footprint.accesses.front();
        const bool loadsGlobal = SpaceOf(access) == Space::Global && access.kind == AccessKind::Read;
        return loadsGlobal ? Common(window, log_.cache.FreshAround(access.hull.begin)) : window;
    }

    // The vector unit reaches global memory only through SIMT threads.
    bool Watches(Unit unit) const override
    {
        return unit == Unit::Vector ? core_.chip().architecture == 3510 : unit != Unit::Cube;
    }
    bool WatchesFlags() const override { return false; }

    void OnSync(const SyncEvent& event) override
    {
        if (event.kind == SyncEvent::Kind::FlushCache) {
            Flush(event.lines);
        } else if (event.kind == SyncEvent::Kind::Send) {
            LogUnflushed(std::exchange(storedSinceSignal_, kNoHull), kNeverComplete);
            lastSendStage_ = order_.stage();
            order_.Send(event, pipes_);
            lastUse_ = kRead;
        } else if (event.kind == SyncEvent::Kind::Receive) {
            order_.Receive(core_, event, pipes_, sent_);
            if (event.signal->isMeeting) {
                hands_ = {};
                refetched_.Erase(kEverything);
            }
        }
    }

    void OnKernelEnd() override
    {
        log_.cache.Flush(core_, kEverything);
        // Other cores still run now, which they will not while the logs are compared.
        for (const auto& track : log_.round.all) {
            if (track->pipe != Pipe::Scalar) {
                Tidy(*track);
            }
        }
    }

private:
    void Flush(Range lines)
    {
        if (hasCopied_ && log_.cache.dirty().Meets(lines)) {
            hands_.lastFlushStage = order_.NextStage();
            hasCopied_ = false;
        }
        if (lastSendStage_ != 0) {
            LogUnflushed(lines, order_.stage());
        }
        log_.cache.Flush(core_, flushed_ = lines);
    }

    // The stores in the cache reach memory in this stage.
    void LogUnflushed(Range bytes, uint32_t stage)
    {
        for (const RangeMap::Piece store : log_.cache.dirty().Within(hasCompany_ ? bytes : Range{})) {
            if (stage == kNeverComplete || StageIn(store.mark.tag) <= lastSendStage_) {
                const Mark mark = {store.mark.by, store.mark.at, TagOf(stage, order_.stage())};
                const Range line = RoundedOut(store.range, log_.cache.lineBytes);
                TrackFor(kAnyRegion, kUnflushed, Pipe::Scalar, store.range, mark).pieces.Assign(store.range, mark);
                TrackFor(kAnyRegion, kDirtyLine, Pipe::Scalar, line, mark).pieces.Assign(line, mark);
            }
        }
    }

    __attribute__((noinline)) void LogAccess(const Instruction& instruction, const Footprint& footprint,
                                             const Access& access)
    {
        const Range window = writable_.Of(access.operand.address);
        const bool isHandedOver = instruction.operation->unit == Unit::Vector && footprint.bypassesCache;
        if (isHandedOver && access.kind != AccessKind::Atomic) {
            return;  // the threads have ordered it with a fence
        }
        const Use use = isHandedOver ? kExchange : UseOf(instruction, footprint, access);
        AdvanceStage(use, access.hull);
        const bool isScalar = instruction.operation->unit == Unit::Scalar;
        hasCopied_ |= !isScalar;
        const Pipe pipe = footprint.pipe;
        const auto epoch = static_cast<uint32_t>(pipe == Pipe::Scalar ? order_.stage() : pipes_.EpochOf(pipe));
        const Mark mark = {instruction.operation->name, instruction.at, TagOf(epoch, order_.stage())};
        if (hasCompany_ && Meet(access.hull, window)) {
            Record(use, footprint, access, window, mark);
        }
        if (isScalar || !log_.cache.empty()) {
            for (const Range& range : footprint.RangesOf(access)) {
                if (Meet(range, window)) {
                    PassCache(use, isScalar, Common(range, window), mark);
                }
            }
        }
    }

    Use UseOf(const Instruction& instruction, const Footprint& footprint, const Access& access) const
    {
        if (access.kind != AccessKind::Write) {
            const bool refetches = instruction.operation->unit == Unit::Scalar && Meet(flushed_, access.hull);
            return access.kind == AccessKind::Atomic ? kAtomic
                   : footprint.bypassesCache         ? kPoll
                   : refetches                       ? kRefetch
                                                     : kRead;
        }
        if (instruction.operation->unit == Unit::Scalar) {
            return footprint.bypassesCache ? kSignal : kStore;
        }
        return hasCompany_ && WritesZeros(instruction, footprint) ? kClear : kWrite;
    }

    __attribute__((noinline)) bool WritesZeros(const Instruction& instruction, const Footprint& footprint) const
    {
        for (const Access& access : footprint.accesses) {
            const uint8_t* local = core_.Local({0, 0, 0, SpaceOf(access)});
            for (const Range& range : footprint.RangesOf(access)) {
                if (IsLocal(SpaceOf(access)) &&
                    (!Contains({0, core_.BytesOf(SpaceOf(access))}, range) ||
                     std::any_of(local + range.begin, local + range.end, [](uint8_t byte) { return byte != 0; }))) {
                    return false;
                }
            }
        }
        return instruction.scalar == 0;
    }

    void AdvanceStage(Use use, Range bytes)
    {
        if (!hands_.HasSpun()) {
            hands_.idleRefetches = use == kRefetch ? hands_.idleRefetches + refetched_.Meets(bytes) : 0;
        }
        if (use == kRefetch) {
            refetched_.Assign(bytes, {});
            hands_.firstRefetchStage =
                hands_.firstRefetchStage == UINT32_MAX ? order_.NextStage() : hands_.firstRefetchStage;
        }
        flushed_ = {};
        if (use == kPoll && hands_.firstPollStage == UINT32_MAX) {
            hands_.firstPollStage = order_.NextStage();
        } else if (use == kSignal) {
            hands_.lastSignalStage = lastUse_ == kSignal ? order_.stage() : order_.NextStage();
        }
        lastUse_ = use;
    }

    OPSIM_INLINE Track& TrackFor(uint16_t region, Use use, Pipe pipe, Range hull, const Mark& mark)
    {
        Track& track = log_.round.For(region, use, pipe, order_.KnownTo(pipe, pipes_));
        track.hull = Hull(track.hull, hull);
        track.lastEpoch = std::max(track.lastEpoch, EpochIn(mark.tag));
        return track;
    }

    void Record(Use use, const Footprint& footprint, const Access& access, Range window, const Mark& mark)
    {
        const uint16_t region = access.operand.address.owner;
        const Range hull = Common(access.hull, window);
        Track& track = TrackFor(region, use, footprint.pipe, hull, mark);
        if (access.rangeCount == 1 && track.deferred.empty()) {
            track.pieces.Assign(hull, mark);
        } else if (use == kRead && footprint.pipe != Pipe::Scalar && Contains(window, access.hull)) {
            track.deferred.Add(footprint.RangesOf(access), mark);
            if (track.deferred.AreMany()) {
                track.Expand();
            }
        } else {
            track.Expand();
            for (const Range& range : footprint.RangesOf(access)) {
                track.pieces.Assign(Common(range, window), mark);
            }
        }
        if (track.pieces.size() > track.tidyAt && track.pipe != Pipe::Scalar) {
            Tidy(track);
        }
        if (use == kStore) {
            const uint64_t lineBytes = log_.cache.lineBytes;
            Track& lines = TrackFor(region, kDirtyLine, footprint.pipe, RoundedOut(hull, lineBytes), mark);
            for (const Range& range : footprint.RangesOf(access)) {
                lines.pieces.Assign(Meet(range, window) ? RoundedOut(Common(range, window), lineBytes) : Range{}, mark);
            }
            storedSinceSignal_ = Hull(storedSinceSignal_, hull);
        }
    }

    // Lets the tiles of a stream join.
    __attribute__((noinline)) void Tidy(Track& track)
    {
        Range alike = {};
        track.pieces.Rewrite([&](uint64_t tag) {
            if (const uint32_t epoch = EpochIn(tag); epoch < alike.begin || epoch >= alike.end) {
                alike = {epoch, pipes_.LastAlike(track.pipe, epoch) + 1};
                track.lastEpoch = Max(track.lastEpoch, alike.end - 1);
            }
            return TagOf(alike.end - 1, StageIn(tag));
        });
        track.tidyAt = 64 + 4 * track.pieces.size();
    }

    void PassCache(Use use, bool isScalar, Range bytes, const Mark& mark)
    {
        if (use == kStore) {
            log_.cache.Store(bytes, mark);
        } else if (Writes(use)) {
            log_.cache.NoteWrite(bytes, mark);
        } else if (use != kPoll && isScalar) {
            log_.cache.Load(core_, bytes, mark);
        } else {
            log_.cache.NoteRead(core_, bytes, mark);
        }
    }

    Core& core_;
    const WritableMemory& writable_;
    const SentSignals& sent_;
    CoreLog& log_;
    CoreOrder& order_;
    Handshakes& hands_;
    PipeClocks& pipes_;  // which the check of races between pipes keeps
    const bool hasCompany_;
    Use lastUse_ = kRead;
    Range flushed_ = {};  // since the last access
    RangeMap refetched_;
    bool hasCopied_ = false;  // since the last flush of a store
    Range storedSinceSignal_ = kNoHull;
    uint32_t lastSendStage_ = 0;
};

}  // namespace

std::unique_ptr<CoreObserver> KeepLog(Core& core, const WritableMemory& writable, const SentSignals& sent, CoreLog& log)
{
    return std::unique_ptr<CoreObserver>(new Logger(core, writable, sent, log));
}

}  // namespace opsim::core_races
