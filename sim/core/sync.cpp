// Flags and barriers between the pipes of a core.
#include "basic_api/pipe_sync.h"
#include "core/rules.h"
#include "core/running_core.h"
#include "core/text.h"

namespace opsim {
namespace {

using Kind = SyncEvent::Kind;

std::string NameOfFlag(const Core& core, Pipe from, Pipe to, uint32_t id)
{
    return Format("flag %u of %s_%s", id, core.kind().NameOf(from), core.kind().NameOf(to));
}

// The event of a hand-written flag, unless it is wrong, or meant for another kind of core.
std::optional<SyncEvent> FlagEvent(RunningCore& core, Kind kind, pipe_t from, pipe_t to, int32_t id, CallSite at)
{
    const CoreKind& own = core.kind();
    const std::optional<Pipe> source = own.PipeOf(from);
    const std::optional<Pipe> target = own.PipeOf(to);
    if (!source || !target) {
        return {};
    }
    if (!own.HasEvent(*source, *target)) {
        core.Fault(rules::kNoSuchEvent, at, "the %s has no event %s_%s", core.chip().family, own.NameOf(*source),
                   own.NameOf(*target));
        return {};
    }
    if (static_cast<uint32_t>(id) >= own.eventIds) {
        core.Fault(rules::kEventId, at, "the event id is %d; ids run from 0 to %u", id, own.eventIds - 1);
        return {};
    }
    return SyncEvent{kind, at, *source, *target, static_cast<uint32_t>(id)};
}

}  // namespace

void ReportRaisedFlags(RunningCore& core)
{
    core.events.ForEachBank([&](Pipe from, Pipe to, const FlagBank& bank) {
        for (uint32_t id = 0; id < core.kind().eventIds; ++id) {
            if (const CallSite* raised = bank.RaisedAt(id)) {
                core.Report({&rules::kFlagLeftSet, *raised,
                             NameOfFlag(core, from, to, id) +
                                 " is still set when the kernel ends, and would reach the next kernel"});
            }
        }
    });
}

void RaiseFlag(pipe_t from, pipe_t to, int32_t eventId, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    if (const auto event = FlagEvent(core, Kind::SetFlag, from, to, eventId, at)) {
        FlagBank& bank = core.events.Between(event->from, event->to);
        if (const CallSite* earlier = bank.RaisedAt(event->id)) {
            core.Report({&rules::kFlagSetTwice,
                         at,
                         NameOfFlag(core, event->from, event->to, event->id) + " is set again before it was waited for",
                         {},
                         {},
                         *earlier});
        }
        bank.Raise(event->id, at);
        core.Announce(*event);
    }
}

void AwaitFlag(pipe_t from, pipe_t to, int32_t eventId, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    if (const auto event = FlagEvent(core, Kind::WaitFlag, from, to, eventId, at)) {
        FlagBank& bank = core.events.Between(event->from, event->to);
        if (bank.RaisedAt(event->id) == nullptr) {
            core.Report(
                {&rules::kWaitWithoutSet, core.Blamed(at),
                 NameOfFlag(core, event->from, event->to, event->id) + " is not set, so the wait would never end"});
            return core.StopIfDue();
        }
        bank.Lower(event->id);
        core.Announce(*event);
    }
}

void DrainPipe(pipe_t pipe, CallSite at)
{
    if (pipe == PIPE_ALL) {
        RunningCore::Current().Announce({Kind::BarrierAll, at});
    } else if (const auto own = Core::Current().kind().PipeOf(pipe)) {
        RunningCore::Current().Announce({Kind::Barrier, at, *own, *own});
    }
}

}  // namespace opsim
