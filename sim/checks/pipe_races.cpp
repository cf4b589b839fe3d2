// Two instructions of one core that touch the same bytes, at least one writing, with nothing to keep them in order.
#include "checks/check.h"
#include "checks/deferred_reads.h"
#include "checks/pipe_clocks.h"
#include "checks/range_map.h"

namespace opsim {
namespace {

constexpr Rule kPipeRace{"pipe-race",
                         "pass the tensor through a queue that joins these two pipes, or put SetFlag and WaitFlag "
                         "between the two lines"};
constexpr Rule kSamePipeRace{"same-pipe-race", "put a PipeBarrier of that pipe between the two lines"};

constexpr size_t kSmallHistory = 64;

// A history's number is pipe * kKinds + kind. The kinds are in the order in which they are blamed.
// With the unit flag, a read of the L0C keeps back the writes that have the flag too.
enum Kind : uint32_t { kWriting, kAccumulating, kReading, kReadingWithUnitFlag };
constexpr uint32_t kKinds = 4;
using HistorySet = uint32_t;
static_assert(kMaxPipes * kKinds <= 32);

Kind KindOf(const Access& access)
{
    static constexpr Kind kByAccessKind[] = {kReading, kWriting, kAccumulating, kWriting};
    return kByAccessKind[static_cast<int>(access.kind)];
}

uint32_t NumberOf(Pipe pipe, const Access& access) { return IndexOf(pipe) * kKinds + KindOf(access); }

// Where the access is recorded.
uint32_t HistoryOf(const Footprint& footprint, const Access& access)
{
    const bool hasFlag = footprint.cost.unitFlag != 0 && SpaceOf(access) == Space::L0C;
    return NumberOf(footprint.pipe, access) + (hasFlag && access.kind == AccessKind::Read);
}

Pipe PipeOf(uint32_t number) { return static_cast<Pipe>(number / kKinds); }

constexpr HistorySet HistoriesOf(Pipe pipe) { return ((1U << kKinds) - 1) << IndexOf(pipe) * kKinds; }

// The last access of one kind by one pipe to each byte, tagged with its epoch. Epochs complete in order, so the
// accesses before the last need no keeping.
struct History {
    RangeMap& Accesses()
    {
        deferred.MoveTo(settled);
        return settled;
    }

    RangeMap settled;
    DeferredReads deferred;
    Range hull = {UINT64_MAX, 0};
    uint64_t lastEpoch = 0;
    Pipe pipe = {};
    size_t tidyAt = kSmallHistory;
};

// The history of a buffer whose accesses have all had the same range, as the tiles of a loop do. It needs no map.
struct Tile {
    enum class State : uint8_t { Unused, Open, InMaps };
    State state = State::InMaps;
    Space space = Space::None;
    HistorySet used = 0;
    Range range = {};
    Mark marks[kMaxPipes * kKinds];
};

class PipeRaces : public CoreObserver {
public:
    explicit PipeRaces(Core& core)
        : core_(core),
          writable_(core.launch()),
          autoSync_(core.launch().autoSync),
          pipeCount_(core.kind().pipeCount),
          clocks_(core.kind())
    {
        core.Attached<PipeClocks*>() = &clocks_;  // for the check of races between cores
        const bool vectorsAreOrdered = !core.IsCube() && (autoSync_ || core.kind().HasVectorRegisters());
        for (uint8_t index = 0; index < pipeCount_; ++index) {
            const Pipe pipe{index};
            const bool keepsOwnOrder = pipe == Pipe::Scalar || (pipe == core.kind().vectorPipe && vectorsAreOrdered);
            for (uint32_t kind = 0; kind <= kReading; ++kind) {
                HistorySet rivals = keepsOwnOrder ? ~HistoriesOf(pipe) : ~0U;
                for (uint32_t other = 0; kind != kWriting && other < pipeCount_; ++other) {
                    rivals &= ~((kind == kReading ? 3U : 1U) << (other * kKinds + kind));
                }
                rivals_[index * kKinds + kind] = rivals;
            }
        }
    }

    void OnSync(const SyncEvent& event) override { clocks_.Apply(event); }

    // Tiles stand for their bytes only while no two buffers share any.
    void OnBufferCreated(uint16_t index) override
    {
        const Buffer& buffer = core_.buffers()[index];
        uint64_t& allocated = spaces_[IndexOf(buffer.space)].allocated;
        if (index != tiles_.size() || buffer.offset < allocated) {
            GiveUpTiles();
        }
        allocated = Max(allocated, ExtentOf(buffer).end);
        if (keepsTiles_) {
            tiles_.push_back({Tile::State::Unused, buffer.space, 0, {}, {}});
        }
    }

    void OnInstruction(const Instruction& instruction, const Footprint& footprint) override
    {
        const Pipe pipe = footprint.pipe;
        for (const Access& access : footprint.accesses) {
            if (SpaceOf(access) == Space::Global ? Meet(access.hull, spaces_[IndexOf(Space::Global)].hull)
                                                 : !ContinuesTile(pipe, access)) {
                Check(instruction, footprint, access);
            }
        }
        const uint64_t epoch = clocks_.EpochOf(pipe);
        for (const Access& access : footprint.accesses) {
            if (Tile* tile = TileOf(access); tile != nullptr && tile->state == Tile::State::Open) {
                const uint32_t number = HistoryOf(footprint, access);
                tile->used |= 1U << number;
                tile->marks[number] = {instruction.operation->name, instruction.at, epoch};
            } else if (Meet(WindowOf(access), access.hull) && !CompilerOrders(pipe, access.kind)) {
                // A flag that the compiler sets after a scalar access adds nothing to the order of issue.
                Record(instruction, footprint, access);
            }
        }
        if (footprint.holdsItsPipe) {
            clocks_.Order(pipe, pipe);
        }
    }

    Range QuietAround(const Footprint& footprint, Range window) const override
    {
        const Access& access = footprint.accesses.front();
        for (HistorySet rivals = RivalsOf(footprint.pipe, access); rivals != 0; rivals &= rivals - 1) {
            History& history = *spaces_[IndexOf(SpaceOf(access))].histories[__builtin_ctz(rivals)];
            if (const uint64_t complete = clocks_.Complete(history.pipe, footprint.pipe);
                history.lastEpoch > complete) {
                const RangeMap::Stretch stretch = history.Accesses().Around(access.hull.begin);
                window =
                    stretch.mark == nullptr || stretch.mark->tag <= complete ? Common(window, stretch.range) : Range{};
            }
        }
        return window;
    }

private:
    struct SpaceHistory {
        Range hull = {UINT64_MAX, 0};  // of all its histories
        uint64_t allocated = 0;        // the end of the highest buffer so far
        HistorySet used = 0;
        std::unique_ptr<History> histories[kMaxPipes * kKinds];
    };

    // Stray bytes are the business of the bounds check, and what nobody writes cannot race.
    Range WindowOf(const Access& access) const
    {
        return SpaceOf(access) == Space::Global ? writable_.Of(access.operand.address) : access.extent;
    }

    // The histories whose accesses this one must follow.
    HistorySet RivalsOf(Pipe pipe, const Access& access) const
    {
        return spaces_[IndexOf(SpaceOf(access))].used & rivals_[NumberOf(pipe, access)];
    }

    // The compiler orders the scalar pipe against the others, except for its atomics.
    bool CompilerOrders(Pipe pipe, AccessKind kind) const
    {
        return pipe == Pipe::Scalar && autoSync_ && kind != AccessKind::Atomic;
    }

    // Of a local access; null once the maps have all.
    Tile* TileOf(const Access& access)
    {
        return access.buffer != nullptr && keepsTiles_ ? &tiles_[access.operand.address.owner] : nullptr;
    }

    // Whether a local access is one more of its buffer's tile, and follows the earlier ones. If not, the maps take
    // over.
    bool ContinuesTile(Pipe pipe, const Access& access)
    {
        Tile* tile = TileOf(access);
        if (tile == nullptr || tile->state != Tile::State::Open || tile->range.begin != access.hull.begin ||
            tile->range.end != access.hull.end || access.rangeCount != 1 || pipe == Pipe::Scalar) {
            return StartsTile(pipe, access);
        }
        for (HistorySet rivals = tile->used & rivals_[NumberOf(pipe, access)]; rivals != 0; rivals &= rivals - 1) {
            const uint32_t number = __builtin_ctz(rivals);
            if (tile->marks[number].tag > clocks_.Complete(PipeOf(number), pipe)) {
                MoveToMaps(*tile);
                return false;
            }
        }
        return true;
    }

    __attribute__((noinline)) bool StartsTile(Pipe pipe, const Access& access)
    {
        Tile* tile = TileOf(access);
        if (tile == nullptr) {
            GiveUpTiles();
        } else if (tile->state == Tile::State::Unused && access.rangeCount == 1 && pipe != Pipe::Scalar &&
                   Contains(access.extent, access.hull)) {
            tile->state = Tile::State::Open;
            tile->range = access.hull;
            return true;
        } else if (tile->state != Tile::State::InMaps) {
            MoveToMaps(*tile);
        }
        return false;
    }

    OPSIM_RARELY void MoveToMaps(Tile& tile)
    {
        for (; tile.used != 0; tile.used &= tile.used - 1) {
            const uint32_t number = __builtin_ctz(tile.used);
            HistoryFor(tile.space, number, tile.range, tile.marks[number].tag)
                .Accesses()
                .Assign(tile.range, tile.marks[number]);
        }
        tile.state = Tile::State::InMaps;
    }

    void GiveUpTiles()
    {
        for (size_t index = 0; keepsTiles_ && index < tiles_.size(); ++index) {
            MoveToMaps(tiles_[index]);
        }
        keepsTiles_ = false;
    }

    __attribute__((noinline)) void Check(const Instruction& instruction, const Footprint& footprint,
                                         const Access& access)
    {
        const SpaceHistory& space = spaces_[IndexOf(SpaceOf(access))];
        for (HistorySet rivals = RivalsOf(footprint.pipe, access); rivals != 0;) {
            const uint32_t number = __builtin_ctz(rivals);
            const History& history = *space.histories[number];
            const bool clashes = history.hull.begin < access.hull.end && access.hull.begin < history.hull.end &&
                                 history.lastEpoch > clocks_.Complete(history.pipe, footprint.pipe) &&
                                 Clashes(instruction, footprint, access, number);
            rivals &= clashes ? ~HistoriesOf(history.pipe) : rivals - 1;  // one is enough for each pipe
        }
    }

    // Deals with the first earlier access in the history that the instruction may overtake, if there is one.
    __attribute__((noinline)) bool Clashes(const Instruction& instruction, const Footprint& footprint,
                                           const Access& access, uint32_t number)
    {
        // The vendor's own code loads the fixpipe's buffer, which no other pipe reaches, without a barrier.
        if (SpaceOf(access) == Space::Fb || (number % kKinds == kReadingWithUnitFlag && footprint.cost.unitFlag != 0)) {
            return false;
        }
        History& history = *spaces_[IndexOf(SpaceOf(access))].histories[number];
        const uint64_t complete = clocks_.Complete(history.pipe, footprint.pipe);
        const Range window = WindowOf(access);
        for (const Range& range : footprint.RangesOf(access)) {
            for (const RangeMap::Piece piece : history.Accesses().Within(Common(range, window))) {
                if (piece.mark.tag <= complete) {
                    continue;
                }
                if (CompilerOrders(footprint.pipe, access.kind)) {
                    clocks_.Order(history.pipe, footprint.pipe);
                } else {
                    Report(instruction, access, footprint.pipe, history.pipe, number % kKinds >= kReading, piece.range,
                           piece.mark);
                }
                return true;
            }
        }
        return false;
    }

    // The history, with its summary ready for an access to these bytes in this epoch.
    History& HistoryFor(Space space, uint32_t number, Range hull, uint64_t epoch)
    {
        SpaceHistory& all = spaces_[IndexOf(space)];
        History& history = all.histories[number] ? *all.histories[number] : Begin(all, number);
        all.hull = {Min(all.hull.begin, hull.begin), Max(all.hull.end, hull.end)};
        history.lastEpoch = Max(history.lastEpoch, epoch);
        history.hull = {Min(history.hull.begin, hull.begin), Max(history.hull.end, hull.end)};
        return history;
    }

    __attribute__((noinline)) void Record(const Instruction& instruction, const Footprint& footprint,
                                          const Access& access)
    {
        const Mark mark = {instruction.operation->name, instruction.at, clocks_.EpochOf(footprint.pipe)};
        History& history = HistoryFor(SpaceOf(access), HistoryOf(footprint, access), access.hull, mark.tag);
        const Range window = WindowOf(access);
        if (access.rangeCount > 1 && SpaceOf(access) == Space::Global && access.kind == AccessKind::Read &&
            footprint.pipe != Pipe::Scalar && Contains(window, access.hull) && !history.deferred.AreMany()) {
            return history.deferred.Add(footprint.RangesOf(access), mark);
        }
        RangeMap& accesses = history.Accesses();
        for (const Range& range : footprint.RangesOf(access)) {
            accesses.Assign(Common(range, window), mark);
        }
        if (accesses.size() > history.tidyAt) {
            Tidy(history);
        }
    }

    OPSIM_RARELY static History& Begin(SpaceHistory& space, uint32_t number)
    {
        space.used |= 1U << number;
        space.histories[number] = std::make_unique<History>();
        space.histories[number]->pipe = PipeOf(number);
        return *space.histories[number];
    }

    // Drops what every pipe has waited for, and lets the tiles of a stream join.
    __attribute__((noinline)) void Tidy(History& history)
    {
        uint64_t past = UINT64_MAX;
        for (uint8_t other = 0; other < pipeCount_; ++other) {
            past = Min(past, clocks_.Complete(history.pipe, Pipe{other}));
        }
        uint64_t firstAlike = 1;
        uint64_t lastAlike = 0;
        history.Accesses().Rewrite([&](uint64_t epoch) {
            if (epoch > past && (epoch < firstAlike || epoch > lastAlike)) {
                firstAlike = epoch;
                lastAlike = clocks_.LastAlike(history.pipe, epoch);
            }
            return epoch > past ? lastAlike : 0;
        });
        history.tidyAt = kSmallHistory + 4 * history.Accesses().size();
    }

    OPSIM_RARELY void Report(const Instruction& instruction, const Access& access, Pipe pipe, Pipe earlier,
                             bool earlierReads, Range bytes, const Mark& mark)
    {
        const char* from = core_.kind().NameOf(earlier);
        const char* to = core_.kind().NameOf(pipe);
        const std::string missing =
            earlier == pipe ? Format("PipeBarrier<PIPE_%s>", to) : Format("%s_%s event", from, to);
        core_.Report(
            AboutOperand(core_, earlier == pipe ? kSamePipeRace : kPipeRace, instruction.at,
                         Format("%s %s %s on pipe %s while an earlier %s may still be %s it on pipe %s: no %s lies "
                                "between them",
                                instruction.operation->name, access.kind == AccessKind::Read ? "reads" : "writes",
                                access.role, to, mark.by, earlierReads ? "reading" : "writing", from, missing.c_str()),
                         access.operand.address, bytes, mark.at));
    }

    Core& core_;
    WritableMemory writable_;
    bool autoSync_;
    uint32_t pipeCount_;
    PipeClocks clocks_;
    HistorySet rivals_[kMaxPipes * kKinds] = {};  // of each history
    SpaceHistory spaces_[kMaxSpaces];
    std::vector<Tile> tiles_;  // by buffer
    bool keepsTiles_ = true;
};

const ObserverRegistration kRegistration{kPipeRacesRank, WatchEachCore<PipeRaces>};

}  // namespace
}  // namespace opsim
