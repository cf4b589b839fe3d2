// Flags and barriers between the pipes of a core, and rendezvous between cores.
#include "basic_api/core_sync.h"
#include "basic_api/group_barrier.h"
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

enum class Channel : uint64_t { Hardware, Software, CrossCore, BlockFlag, NextBlock, CubeCores, Group };

uint64_t ChannelOf(Channel kind, uint32_t major, uint32_t minor = 0)
{
    return static_cast<uint64_t>(kind) << 60 | uint64_t{major} << 32 | minor;
}

void Meet(RunningCore& core, const Rendezvous& wait, CallSite at)
{
    core.Announce({Kind::MeetCores, at, {}, {}, wait.signals == core.launch().blockCount && !wait.consumes ? 0U : 1U});
    core.task.Await(wait);
}

void SignalAfterAllPipes(RunningCore& core, uint64_t channel, CallSite at)
{
    core.Announce({Kind::BarrierAll, at});
    core.Signal(channel);
}

uint64_t BytesLeftAt(const RunningCore& core, const Address& address)
{
    Range extent = {};
    if (address.space == Space::Global && address.owner < core.launch().regions.size()) {
        extent = ExtentOf(core.launch().regions[address.owner]);
    } else if (IsLocal(address.space) && address.owner < core.buffers().size()) {
        extent = ExtentOf(core.buffers()[address.owner]);
    } else if (IsLocal(address.space)) {
        extent = {0, core.BytesOf(address.space)};
    }
    return address.value >= extent.begin && address.value < extent.end ? extent.end - address.value : 0;
}

// The device passes its signals through these workspaces. Here they are only measured.
void RequireBlocks(RunningCore& core, const Address& workspace, uint64_t blocks, CallSite at)
{
    const uint64_t left = BytesLeftAt(core, workspace);
    if (left < blocks * kBlockBytes) {
        core.Fault(rules::kSyncWorkspaceSize, at, "%s needs %lu bytes and has %lu",
                   workspace.space == Space::Global ? "gmWorkspace" : "ubWorkspace", blocks * kBlockBytes, left);
    }
}

uint64_t BlockFlagChannel(RunningCore& core, const Address& global, const Address& ub, int32_t block, int32_t eventId,
                          CallSite at)
{
    const uint64_t slot =
        uint64_t{core.launch().blockCount} * static_cast<uint32_t>(eventId) + static_cast<uint32_t>(block);
    RequireBlocks(core, global, slot + 1, at);
    RequireBlocks(core, ub, 1, at);
    return ChannelOf(Channel::BlockFlag, 0, static_cast<uint32_t>(global.value / kBlockBytes + slot));
}

// Each round of a barrier has a channel of its own.
uint64_t GroupChannel(RunningCore& core, const CoreGroups& groups, uint32_t round, uint32_t index, uint32_t groupSize,
                      CallSite at)
{
    constexpr uint32_t kMostRounds = (1 << 20) - 1;
    const Address workspace = GlobalAddressOf(groups.workspace);
    if (index >= groupSize || round >= kMostRounds) {
        core.Fault(rules::kGroupArgument, at, "GroupBarrier has index %u in round %u; allowed: %u cores and %u rounds",
                   index, round + 1, groupSize, kMostRounds);
    }
    if (workspace.value % CoreGroups::kBytesPerCore != 0) {
        core.Fault(rules::kGroupArgument, at, "the workspace of GroupBarrier is not at a multiple of 512 bytes");
    }
    RequireBlocks(core, workspace, groups.WorkspaceBytes() / kBlockBytes, at);
    return ChannelOf(Channel::Group, round, static_cast<uint32_t>(workspace.value / CoreGroups::kBytesPerCore));
}

}  // namespace

void ArriveForGroup(CoreGroups& groups, uint32_t index, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    SignalAfterAllPipes(core, GroupChannel(core, groups, groups.arrivals++, index, groups.arriving, at), at);
}

void WaitForGroup(CoreGroups& groups, uint32_t index, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const uint64_t channel = GroupChannel(core, groups, groups.waits++, index, groups.waiting, at);
    Meet(core, {channel, groups.arriving, false, "GroupBarrier::Wait"}, at);
}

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

void MeetAllCores(bool vectorOnly, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const uint64_t channel = ChannelOf(Channel::Hardware, 0, core.kernel.hardwareMeetings++);
    core.Signal(channel);
    Meet(core,
         vectorOnly
             ? Rendezvous{channel, core.launch().blockCount, false, "SyncAll"}
             : Rendezvous{ChannelOf(Channel::CubeCores, 0), 1, true, "SyncAll<false>, which includes the cube cores,"},
         at);
}

void MeetThroughMemory(const Address& global, const Address& ub, int32_t usedCores, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const uint32_t cores = usedCores == 0 ? core.launch().blockCount : static_cast<uint32_t>(usedCores);
    RequireBlocks(core, global, cores, at);
    RequireBlocks(core, ub, cores, at);
    const uint64_t channel = ChannelOf(Channel::Software, 0, core.kernel.softwareMeetings++);
    if (core.block() < cores) {
        core.Signal(channel);
    }
    Meet(core, {channel, cores, false, "SyncAll"}, at);
    int32_t counter = 0;
    if (core.block() < cores && !core.rehearses()) {
        core.ReadGlobal({global}, uint64_t{core.block()} * kBlockBytes, &counter, sizeof(counter));
    }
    if (counter != 0) {
        core.Fault(rules::kSyncWorkspaceDirty, at, "gmWorkspace was not zeroed, so SyncAll may let cores pass early");
    }
}

void SetCrossCoreFlag(uint16_t flagId, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    core.kernel.lastCall = at;
    const uint32_t id = flagId % core.kind().crossCoreFlags;
    core.Signal(ChannelOf(Channel::CrossCore, id, core.kernel.crossCoreSets[id]++));
}

void WaitForCrossCoreFlag(uint16_t flagId, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const uint32_t id = flagId % core.kind().crossCoreFlags;
    const uint64_t channel = ChannelOf(Channel::CrossCore, id, core.kernel.crossCoreWaits[id]++);
    Meet(core, {channel, core.launch().blockCount, false, "CrossCoreWaitFlag"}, at);
}

void SetBlockFlag(const Address& global, const Address& ub, int32_t block, int32_t eventId, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    SignalAfterAllPipes(core, BlockFlagChannel(core, global, ub, block, eventId, at), at);
}

void WaitForBlockFlag(const Address& global, const Address& ub, int32_t block, int32_t eventId, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    Meet(core, {BlockFlagChannel(core, global, ub, block, eventId, at), 1, true, "IBWait"}, at);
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

void PrepareBlockOrder(const Address& global, const Address& ub, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    RequireBlocks(core, global, core.launch().blockCount, at);
    RequireBlocks(core, ub, core.launch().blockCount + 1, at);
    if (core.block() == 0) {
        Leave(kDefaultMaskState, at);  // after the Duplicate that clears the workspace
    }
    core.Announce({Kind::BarrierAll, at});
}

void WaitForPreviousBlock(CallSite at)
{
    RunningCore& core = RunningCore::Current();
    if (core.block() == 0) {
        core.Announce({Kind::BarrierAll, at});
    } else {
        Meet(core, {ChannelOf(Channel::NextBlock, core.block()), 1, true, "WaitPreBlock"}, at);
    }
}

void ReleaseNextBlock(CallSite at)
{
    RunningCore& core = RunningCore::Current();
    Leave(kDefaultMaskState, at);
    SignalAfterAllPipes(core, ChannelOf(Channel::NextBlock, core.block() + 1), at);
}

}  // namespace opsim
