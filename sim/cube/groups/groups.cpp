// The message queues of CubeResGroupHandle. The messages lie in the workspace, and a signal goes with each.
#include "cube/groups.h"

#include "basic_api/global_memory.h"
#include "core/rules.h"
#include "core/running_core.h"
#include "core/signals.h"
#include "core/sizes.h"

namespace opsim::cube {
namespace {

using State = AscendC::CubeMsgState;

constexpr Rule kGroupMisuse = {"cube-group-argument",
                               "give each cube core at least one queue, bind each queue once, and post each message "
                               "where AllocMessage says"};

constexpr uint32_t kMostColumns = 64;
constexpr uint32_t kMostIdleQueries = 1000;
constexpr const char* kStateNames[] = {"FREE", "VALID", "QUIT", "FAKE"};

template <typename... Values>
void Require(bool holds, CallSite at, const char* format, Values... values)
{
    if (!holds) {
        RunningCore::Current().Fault(kGroupMisuse, at, format, values...);
        RunningCore::Current().Halt();
    }
}

uint32_t MostColumns(const Group& group) { return DivideUp(group.queues, group.cubes); }

// The last cube core has the queues that are left.
uint32_t Columns(const Group& group)
{
    return std::min(MostColumns(group), group.queues - group.cube * MostColumns(group));
}

uint8_t* PlaceAt(const Group& group, uint32_t row, uint32_t column)
{
    const uint32_t index = group.cube * MostColumns(group) * Group::kDepth + row * Columns(group) + column;
    return group.workspace + uint64_t{index} * group.messageBytes;
}

// Counts messages from the start of the core's table.
uint32_t IndexOf(const Group& group, const void* place, const char* call, CallSite at)
{
    const uint64_t offset = static_cast<const uint8_t*>(place) - PlaceAt(group, 0, 0);
    Require(offset % group.messageBytes == 0 && offset / group.messageBytes < Group::kDepth * Columns(group), at,
            "%s is given an address that is no message of this core's queues", call);
    return offset / group.messageBytes;
}

enum Direction : uint32_t { kToCube, kBack };

uint64_t BoxOf(const void* place, Direction direction)
{
    return KeyOf(Channel::CubeGroup, direction, static_cast<uint32_t>(reinterpret_cast<uintptr_t>(place) / 64));
}

void Write(void* place, uint32_t offset, const void* value, DType dtype, uint32_t bytes, CallSite at)
{
    StoreElement({GlobalAddressOf(static_cast<uint8_t*>(place) + offset), dtype, bytes, false, true}, value, at);
}

void Send(void* place, State state, Direction direction, pipe_t after, const char* call, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    Write(place, 0, &state, DType::Uint8, 1, at);
    SendSignal(core, core.kind().PipeOf(after).value_or(Pipe::Scalar),
               {OwnSignal(core, call), BoxOf(place, direction), at, {}, {}, {0, std::make_shared<State>(state)}});
}

State Receive(const Group& group, uint8_t* place, const char* call, CallSite at)
{
    const auto letter = ReceiveSignal(RunningCore::Current(), Pipe::Scalar, {call, BoxOf(place, kToCube), true}, at);
    for (uint32_t offset = 0; offset < group.messageBytes; offset += Core::Current().kind().cacheLineBytes) {
        FlushDataCache(GlobalAddressOf(place + offset), false, at);
    }
    return *static_cast<State*>(letter->body.get());
}

// Whether the cube core has freed the vector core's last message in this row.
bool AwaitRow(Group& group, uint32_t row, bool waits, const char* call, CallSite at)
{
    if (group.isPending[row]) {
        RunningCore& core = RunningCore::Current();
        Rendezvous wait = {call, BoxOf(PlaceAt(group, row, group.column), kBack), true,
                           CoreSet::Only(core.launch().shape.CubeOf(group.firstCube + group.cube))};
        wait.mayGoUnanswered = !waits && group.idleQueries < kMostIdleQueries;
        group.isPending[row] = !ReceiveSignal(core, Pipe::Scalar, wait, at);
        group.idleQueries = group.isPending[row] ? group.idleQueries + 1 : 0;
    }
    return !group.isPending[row];
}

// A vector core's calls do nothing on a cube core, which runs the same lines.
bool IsClient(const Group& group, const char* call, CallSite at)
{
    const bool isVector = !Core::Current().IsCube();
    Require(!isVector || group.isAssigned, at, "%s comes before AssignQueue", call);
    return isVector;
}

}  // namespace

uint32_t OpenGroup(Group& group, uint32_t blockStart, uint32_t blockSize, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const Launch& launch = core.launch();
    Require(launch.shape.IsMixed(), at, "a cube group needs a kernel with %s", "both cube and vector cores");
    RequireAllBlocksAtOnce(core, "a cube group", at);
    Require(
        blockStart % 2 == 0 && blockSize % 2 == 0 && blockSize != 0 && blockStart + blockSize <= 2 * launch.blockCount,
        at, "blockStart is %u and blockSize %u; both count two for each cube core, of which %u were launched",
        blockStart, blockSize, launch.blockCount);
    group.firstCube = blockStart / 2;
    group.cubes = blockSize / 2;
    const uint32_t mostQueues = std::min(core.chip().vectorCores, kMostColumns);
    Require(group.queues > (group.cubes - 1) * MostColumns(group) && group.queues <= mostQueues, at,
            "msgQueueSize is %u; it must leave a queue for each of %u cube cores, and be at most %u", group.queues,
            group.cubes, mostQueues);
    group.cube = ServesGroup(group) ? core.block() - group.firstCube : 0;
    return group.cubes * MostColumns(group) * Group::kDepth * group.messageBytes;
}

void AssignQueue(Group& group, uint32_t queue, CallSite at)
{
    if (!Core::Current().IsCube()) {
        Require(queue < group.queues, at, "AssignQueue is given %u, and the group has %u queues", queue, group.queues);
        group.cube = queue / MostColumns(group);
        group.column = queue % MostColumns(group);
        group.isAssigned = true;
    }
}

void* AllocateMessage(Group& group, CallSite at)
{
    if (!IsClient(group, "AllocMessage", at)) {
        return group.workspace;
    }
    const uint32_t row = std::exchange(group.row, (group.row + 1) % Group::kDepth);
    AwaitRow(group, row, true, "AllocMessage", at);
    return PlaceAt(group, row, group.column);
}

uint16_t PostMessage(Group& group, void* place, const void* body, State state, pipe_t after, CallSite at)
{
    const char* call = body != nullptr ? "PostMessage" : state == State::QUIT ? "SetQuit" : "PostFakeMsg";
    if (!IsClient(group, call, at)) {
        return 0;
    }
    const uint32_t index = IndexOf(group, place, call, at);
    const uint32_t row = index / Columns(group);
    Require(index % Columns(group) == group.column && !group.isPending[row], at,
            "%s is given a place that AllocMessage has not given out", call);
    Require(state != State::FREE && state <= State::FAKE, at, "%s is given a message whose msgState is not VALID",
            call);
    for (uint32_t offset = 0; body != nullptr && offset < group.messageBytes; offset += 8) {
        Write(place, offset, static_cast<const uint8_t*>(body) + offset, DType::Uint64, 8, at);
    }
    group.isPending[row] = true;
    Send(place, state, kToCube, after, call, at);
    return row * Columns(group);
}

bool AwaitMessage(Group& group, uint16_t offset, bool waits, CallSite at)
{
    if (!IsClient(group, "Wait", at)) {
        return true;
    }
    Require(offset % Columns(group) == 0 && offset / Columns(group) < Group::kDepth, at,
            "Wait is given %u, which no PostMessage has returned", offset);
    return AwaitRow(group, offset / Columns(group), waits, "CubeResGroupHandle::Wait", at);
}

uint16_t FreeMessage(Group& group, void* place, State awaited, CallSite at)
{
    constexpr const char* kCall = "FreeMessage";
    if (!ServesGroup(group)) {
        return 0;
    }
    const uint32_t index = IndexOf(group, place, kCall, at);
    Require(awaited != State::QUIT && awaited <= State::FAKE, at, "%s may wait only for VALID or FAKE", kCall);
    // One that is freed before it is there would be served after all, so that is waited for too.
    const State state = place == PlaceAt(group, group.row, group.column) && group.served != State::FREE
                            ? std::exchange(group.served, State::FREE)
                            : Receive(group, static_cast<uint8_t*>(place), kCall, at);
    if (awaited != State::FREE && state != awaited) {
        RunningCore::Current().Fault(rules::kDeadlock, at, "%s waits forever for a message that is %s: it is %s", kCall,
                                     kStateNames[static_cast<int>(awaited)], kStateNames[static_cast<int>(state)]);
        RunningCore::Current().Halt();
    }
    Send(place, State::FREE, kBack, PIPE_FIX, kCall, at);
    return index;
}

void SkipMessages(Group& group, uint32_t count, CallSite at)
{
    if (ServesGroup(group)) {
        Require(group.column + count < Columns(group), at, "SetSkipMsg is given %u, and only %u queues follow this one",
                count, Columns(group) - group.column - 1);
        group.step = count + 1;
    }
}

bool ServesGroup(const Group& group)
{
    return Core::Current().IsCube() && Core::Current().block() - group.firstCube < group.cubes;
}

// Row by row, and each queue in turn.
void* NextMessage(Group& group, CallSite at)
{
    while (static_cast<uint32_t>(__builtin_popcountll(group.quitColumns)) < Columns(group)) {
        group.column += std::exchange(group.step, 1);
        if (group.column >= Columns(group)) {
            group.column = 0;
            group.row = (group.row + 1) % Group::kDepth;
        }
        if ((group.quitColumns >> group.column & 1) != 0) {
            continue;
        }
        uint8_t* place = PlaceAt(group, group.row, group.column);
        group.served = Receive(group, place, "CreateCubeResGroup", at);
        if (group.served == State::VALID) {
            return place;
        }
        group.quitColumns |= uint64_t{group.served == State::QUIT} << group.column;
        FreeMessage(group, place, State::FREE, at);
    }
    return nullptr;
}

}  // namespace opsim::cube
