// What a call leaves behind besides its results, where the toolkit makes it of several instructions.
#include "core/aftermath.h"

#include "basic_api/pipe_sync.h"
#include "core/running_core.h"

namespace opsim {

void PassFlag(pipe_t from, pipe_t to, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const std::optional<Pipe> source = core.kind().PipeOf(from);
    const std::optional<Pipe> target = core.kind().PipeOf(to);
    if (source && target) {
        const auto id =
            static_cast<int32_t>(core.events.Between(*source, *target).LowestFreeId() % core.kind().eventIds);
        RaiseFlag(from, to, id, at);
        AwaitFlag(from, to, id, at);
    }
}

void Leave(Aftermath aftermath, CallSite at)
{
    Registers& registers = RunningCore::Current().registers;
    if (aftermath.mask) {
        registers.SetMask(*aftermath.mask);
    }
    registers.counterMask &= !aftermath.endsCounterMode;
    if ((aftermath.flags & kVectorToScalar) != 0) {
        PassFlag(PIPE_V, PIPE_S, at);
    }
    if ((aftermath.flags & kScalarToVector) != 0) {
        PassFlag(PIPE_S, PIPE_V, at);
    }
    if ((aftermath.flags & kScalarToCopyOut) != 0) {
        PassFlag(PIPE_S, PIPE_MTE3, at);
    }
}

}  // namespace opsim
