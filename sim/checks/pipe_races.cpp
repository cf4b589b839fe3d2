// Two instructions of one core that touch the same bytes, at least one writing, with nothing to keep them in order.
#include "checks/check.h"
#include "checks/pipe_clocks.h"
#include "checks/range_map.h"

namespace opsim {
namespace {

constexpr Rule kPipeRace{"pipe-race",
                         "pass the tensor through a queue that joins these two pipes, or put SetFlag and WaitFlag "
                         "between the two lines"};
constexpr Rule kSamePipeRace{"same-pipe-race", "put a PipeBarrier of that pipe between the two lines"};

constexpr AccessKind kKinds[] = {AccessKind::Write, AccessKind::Atomic, AccessKind::Read};
constexpr size_t kSmallHistory = 64;

AccessKind KindOf(const Access& access) { return access.kind == AccessKind::Scratch ? AccessKind::Write : access.kind; }

bool Conflict(AccessKind a, AccessKind b) { return a != b || a == AccessKind::Write; }

// The last access of one kind by one pipe to each byte, tagged with its epoch. Epochs complete in order, so the
// accesses before the last need no keeping.
struct History {
    RangeMap accesses;
    uint64_t lastEpoch = 0;
    size_t tidyAt = kSmallHistory;
};

class PipeRaces : public CoreObserver {
public:
    explicit PipeRaces(Core& core)
        : core_(core),
          writable_(core.launch()),
          autoSync_(core.launch().autoSync),
          pipeCount_(core.kind().pipeCount),
          clocks_(pipeCount_),
          histories_(core.kind().spaceCount * pipeCount_ * std::size(kKinds))
    {
    }

    void OnSync(const SyncEvent& event) override { clocks_.Apply(event); }

    void OnInstruction(const Instruction& instruction, const Footprint& footprint) override
    {
        for (const Access& access : footprint.accesses) {
            Check(instruction, footprint, access);
        }
        for (const Access& access : footprint.accesses) {
            if (!IsEmpty(WindowOf(access))) {
                Record(instruction, footprint, access);
            }
        }
    }

private:
    // Stray bytes are the business of the bounds check, and what nobody writes cannot race.
    Range WindowOf(const Access& access) const
    {
        const Address& address = access.operand.address;
        return address.space == Space::Global ? writable_.Of(address) : LocalExtentOf(core_, address);
    }

    History& HistoryOf(Space space, Pipe pipe, AccessKind kind)
    {
        return histories_[(IndexOf(space) * pipeCount_ + IndexOf(pipe)) * std::size(kKinds) + static_cast<int>(kind)];
    }

    uint64_t& LastEpochOf(Space space, Pipe pipe) { return lastEpochs_[IndexOf(space)][IndexOf(pipe)]; }

    // The compiler orders the scalar pipe against the others, except for its atomics.
    bool CompilerOrders(Pipe pipe, AccessKind kind) const
    {
        return autoSync_ && pipe == Pipe::Scalar && kind != AccessKind::Atomic;
    }

    void Check(const Instruction& instruction, const Footprint& footprint, const Access& access)
    {
        const Pipe pipe = footprint.pipe;
        for (uint8_t index = 0; index < pipeCount_; ++index) {
            const Pipe earlier{index};
            if (earlier == pipe && (pipe == Pipe::Scalar || (pipe == core_.kind().vectorPipe && autoSync_))) {
                continue;
            }
            const uint64_t complete = clocks_.Complete(earlier, pipe);
            if (LastEpochOf(SpaceOf(access), earlier) <= complete) {
                continue;
            }
            for (const AccessKind kind : kKinds) {
                const History& history = HistoryOf(SpaceOf(access), earlier, kind);
                if (history.lastEpoch <= complete || !Conflict(kind, KindOf(access))) {
                    continue;
                }
                const std::optional<RangeMap::Piece> piece = FirstUnordered(history, complete, footprint, access);
                if (!piece) {
                    continue;
                }
                if (CompilerOrders(pipe, access.kind)) {
                    clocks_.Order(earlier, pipe);
                } else {
                    Report(instruction, access, pipe, earlier, kind, *piece);
                }
                break;
            }
        }
    }

    std::optional<RangeMap::Piece> FirstUnordered(const History& history, uint64_t complete, const Footprint& footprint,
                                                  const Access& access) const
    {
        const Range window = WindowOf(access);
        for (const Range& range : footprint.RangesOf(access)) {
            for (const RangeMap::Piece piece : history.accesses.Within(Common(range, window))) {
                if (piece.mark.tag > complete) {
                    return piece;
                }
            }
        }
        return std::nullopt;
    }

    void Record(const Instruction& instruction, const Footprint& footprint, const Access& access)
    {
        const Pipe pipe = footprint.pipe;
        // The flag that the compiler sets after a scalar access passes on nothing that the order of issue does not.
        if (CompilerOrders(pipe, access.kind)) {
            return;
        }
        History& history = HistoryOf(SpaceOf(access), pipe, KindOf(access));
        LastEpochOf(SpaceOf(access), pipe) = history.lastEpoch = clocks_.EpochOf(pipe);
        const Range window = WindowOf(access);
        for (const Range& range : footprint.RangesOf(access)) {
            history.accesses.Assign(Common(range, window),
                                    {instruction.operation->name, instruction.at, history.lastEpoch});
        }
        if (history.accesses.size() > history.tidyAt) {
            Tidy(history, pipe);
        }
    }

    // Drops what every pipe has waited for, and lets the tiles of a stream join.
    void Tidy(History& history, Pipe pipe)
    {
        uint64_t past = UINT64_MAX;
        for (uint8_t other = 0; other < pipeCount_; ++other) {
            past = Min(past, clocks_.Complete(pipe, Pipe{other}));
        }
        RangeMap tidy;
        for (const RangeMap::Piece piece : history.accesses.All()) {
            if (piece.mark.tag > past) {
                tidy.Assign(piece.range, {piece.mark.by, piece.mark.at, clocks_.LastAlike(pipe, piece.mark.tag)});
            }
        }
        history.accesses.Swap(tidy);
        history.tidyAt = kSmallHistory + 4 * history.accesses.size();
    }

    void Report(const Instruction& instruction, const Access& access, Pipe pipe, Pipe earlier, AccessKind earlierKind,
                const RangeMap::Piece& piece)
    {
        const char* from = core_.kind().NameOf(earlier);
        const char* to = core_.kind().NameOf(pipe);
        const std::string missing =
            earlier == pipe ? Format("PipeBarrier<PIPE_%s>", to) : Format("%s_%s event", from, to);
        core_.Report(AboutOperand(
            core_, earlier == pipe ? kSamePipeRace : kPipeRace, instruction.at,
            Format("%s %s %s on pipe %s while an earlier %s may still be %s it on pipe %s: no %s lies "
                   "between them",
                   instruction.operation->name, access.kind == AccessKind::Read ? "reads" : "writes", access.role, to,
                   piece.mark.by, earlierKind == AccessKind::Read ? "reading" : "writing", from, missing.c_str()),
            access.operand.address, piece.range, piece.mark.at));
    }

    Core& core_;
    WritableMemory writable_;
    bool autoSync_;
    uint32_t pipeCount_;
    PipeClocks clocks_;
    uint64_t lastEpochs_[kMaxSpaces][kMaxPipes] = {};  // of all kinds together
    std::vector<History> histories_;                   // by memory, pipe and kind
};

const ObserverRegistration kRegistration{kPipeRacesRank, WatchEachCore<PipeRaces>};

}  // namespace
}  // namespace opsim
