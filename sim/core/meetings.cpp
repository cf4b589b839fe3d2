// SyncAll, and the waits between vector cores that a device passes through global memory.
#include "basic_api/core_sync.h"
#include "basic_api/group_barrier.h"
#include "core/rules.h"
#include "core/running_core.h"
#include "core/signals.h"

namespace opsim {
namespace {

// How many meetings a core has been to, by their channel and size.
struct Meetings {
    uint64_t NextOf(Channel channel, uint32_t size) { return KeyOf(channel, size, counts[KeyOf(channel, size)]++); }

    std::map<uint64_t, uint32_t> counts;
};

CoreSet AllVectorCores(const Launch& launch) { return CoreSet::VectorsOf(launch.shape, 0, launch.blockCount); }

uint32_t IndexInKind(const Core& core) { return core.launch().shape.IndexInKind(core.number()); }

void SendAfterAllPipes(RunningCore& core, const CoreSignal& signal, uint64_t box, CallSite at)
{
    DrainPipe(PIPE_ALL, at);
    SendSignal(core, Pipe::Scalar, {signal, box, at});
}

void ReceiveAfterAllPipes(RunningCore& core, const Rendezvous& wait, CallSite at)
{
    RequireAllBlocksAtOnce(core, wait.call, at);
    DrainPipe(PIPE_ALL, at);
    ReceiveSignal(core, Pipe::Scalar, wait, at);
}

// `callers` may make the call, and wait for `members`.
void Meet(RunningCore& core, Channel channel, const CoreSet& members, uint32_t callers, pipe_t trigger, pipe_t held,
          CallSite at)
{
    constexpr const char* kCall = "SyncAll";
    RequireAllBlocksAtOnce(core, kCall, at);
    const bool isWhole = members.size == callers && trigger == PIPE_ALL && held == PIPE_ALL;
    if (isWhole) {
        const bool hasCubes = members.size > AllVectorCores(core.launch()).size;
        core.Announce({SyncEvent::Kind::MeetCores, at, {}, {}, hasCubes ? 1U : 0U});
    } else if (trigger == PIPE_ALL) {
        DrainPipe(PIPE_ALL, at);
    }
    const auto pipeOf = [&](pipe_t pipe) { return core.kind().PipeOf(pipe).value_or(Pipe::Scalar); };
    const uint64_t id = core.Attached<Meetings>().NextOf(channel, members.size);
    if (members.Has(core.number())) {
        SendSignal(core, pipeOf(trigger), {{id, kCall, members.size, callers, isWhole}, id, at});
    }
    ReceiveSignal(core, pipeOf(held), {kCall, id, false, members}, at);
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

uint64_t BlockFlagBox(RunningCore& core, const Address& global, const Address& ub, int32_t block, int32_t eventId,
                      bool vectorOnly, CallSite at)
{
    const uint64_t cores = uint64_t{core.launch().blockCount} * (vectorOnly ? 1 : 2);
    const uint64_t slot = cores * static_cast<uint32_t>(eventId) + static_cast<uint32_t>(block);
    RequireBlocks(core, global, slot + 1, at);
    RequireBlocks(core, ub, 1, at);
    return KeyOf(Channel::BlockFlag, 0, static_cast<uint32_t>(global.value / kBlockBytes + slot));
}

// Each round of a barrier has a box of its own.
uint64_t GroupBox(RunningCore& core, const CoreGroups& groups, uint32_t round, uint32_t index, uint32_t groupSize,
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
    return KeyOf(Channel::Group, round, static_cast<uint32_t>(workspace.value / CoreGroups::kBytesPerCore));
}

// Null on a cube core, where the calls that work through the UB do nothing.
RunningCore* CurrentVectorCore()
{
    RunningCore& core = RunningCore::Current();
    return core.IsCube() ? nullptr : &core;
}

}  // namespace

void MeetAllCores(bool vectorOnly, CallSite at, pipe_t trigger, pipe_t held)
{
    RunningCore& core = RunningCore::Current();
    const Launch& launch = core.launch();
    ReserveFlagsOfSyncAll(core, at);
    if (vectorOnly && core.IsCube()) {
        DrainPipe(PIPE_ALL, at);
    } else if (vectorOnly) {
        Meet(core, Channel::Hardware, AllVectorCores(launch), AllVectorCores(launch).size, trigger, held, at);
    } else if (launch.shape.IsMixed()) {
        Meet(core, Channel::Hardware, {0, launch.CoreCount()}, launch.CoreCount(), PIPE_ALL, PIPE_ALL, at);
    } else {
        core.Fault(rules::kDeadlock, at,
                   "SyncAll<false> waits forever: it includes the %s cores, and this kernel has none",
                   core.IsCube() ? "vector" : "cube");
        core.Halt();
    }
}

void MeetThroughMemory(const Address& global, const Address& ub, int32_t usedCores, CallSite at)
{
    RunningCore* core = CurrentVectorCore();
    if (core == nullptr) {
        return;
    }
    CoreSet members = AllVectorCores(core->launch());
    const uint32_t callers = members.size;
    members.size = usedCores == 0 ? callers : static_cast<uint32_t>(usedCores);
    RequireBlocks(*core, global, members.size, at);
    RequireBlocks(*core, ub, members.size, at);
    Meet(*core, Channel::Software, members, callers, PIPE_ALL, PIPE_ALL, at);
    int32_t counter = 0;
    if (members.Has(core->number()) && !core->rehearses()) {
        core->ReadGlobal({global}, uint64_t{IndexInKind(*core)} * kBlockBytes, &counter, sizeof(counter));
    }
    if (counter != 0) {
        core->Fault(rules::kSyncWorkspaceDirty, at, "gmWorkspace was not zeroed, so SyncAll may let cores pass early");
    }
}

void SetBlockFlag(const Address& global, const Address& ub, int32_t block, int32_t eventId, bool vectorOnly,
                  CallSite at)
{
    if (RunningCore* core = CurrentVectorCore()) {
        const uint64_t box = BlockFlagBox(*core, global, ub, block, eventId, vectorOnly, at);
        SendAfterAllPipes(*core, OwnSignal(*core, "IBSet"), box, at);
    }
}

void WaitForBlockFlag(const Address& global, const Address& ub, int32_t block, int32_t eventId, bool vectorOnly,
                      CallSite at)
{
    if (RunningCore* core = CurrentVectorCore()) {
        ReceiveAfterAllPipes(*core, {"IBWait", BlockFlagBox(*core, global, ub, block, eventId, vectorOnly, at), true},
                             at);
    }
}

void PrepareBlockOrder(const Address& global, const Address& ub, CallSite at)
{
    if (RunningCore* core = CurrentVectorCore()) {
        RequireBlocks(*core, global, core->launch().blockCount, at);
        RequireBlocks(*core, ub, core->launch().blockCount + 1, at);
        if (IndexInKind(*core) == 0) {
            Leave(kDefaultMaskState, at);  // after the Duplicate that clears the workspace
        }
        DrainPipe(PIPE_ALL, at);
    }
}

void WaitForPreviousBlock(CallSite at)
{
    RunningCore* core = CurrentVectorCore();
    if (core != nullptr && IndexInKind(*core) == 0) {
        DrainPipe(PIPE_ALL, at);
    } else if (core != nullptr) {
        const uint32_t index = IndexInKind(*core);
        const CoreSet previous = CoreSet::Only(AllVectorCores(core->launch())[index - 1]);
        ReceiveAfterAllPipes(*core, {"WaitPreBlock", KeyOf(Channel::NextBlock, index), true, previous}, at);
    }
}

void ReleaseNextBlock(CallSite at)
{
    if (RunningCore* core = CurrentVectorCore()) {
        Leave(kDefaultMaskState, at);
        const uint64_t box = KeyOf(Channel::NextBlock, IndexInKind(*core) + 1);
        SendAfterAllPipes(*core, OwnSignal(*core, "NotifyNextBlock"), box, at);
    }
}

void ArriveForGroup(CoreGroups& groups, uint32_t index, CallSite at)
{
    if (RunningCore* core = CurrentVectorCore()) {
        const uint64_t id = GroupBox(*core, groups, groups.arrivals++, index, groups.arriving, at);
        const uint32_t receivers = AllVectorCores(core->launch()).size;
        SendAfterAllPipes(*core, {id, "GroupBarrier::Arrive", groups.arriving, receivers}, id, at);
    }
}

void WaitForGroup(CoreGroups& groups, uint32_t index, CallSite at)
{
    if (RunningCore* core = CurrentVectorCore()) {
        const uint64_t box = GroupBox(*core, groups, groups.waits++, index, groups.waiting, at);
        if (groups.arriving != 0) {
            ReceiveAfterAllPipes(*core, {"GroupBarrier::Wait", box, false}, at);
        }
    }
}

}  // namespace opsim
