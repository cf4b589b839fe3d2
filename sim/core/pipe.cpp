// Cutting the local memories into buffers and pools, and taking them back.
#include "basic_api/pipe_pointers.h"
#include "basic_api/system.h"
#include "core/rules.h"
#include "core/running_core.h"

namespace opsim {
namespace {

using AscendC::TPosition;

constexpr uint32_t kMaxSlots = 60000;  // below Address::kNoOwner; only pools that are made anew in a loop get here

const char* NameOf(TPosition position)
{
    constexpr const char* kNames[] = {"GM",  "A1",    "A2",     "B1",      "B2",  "C1",   "C2",        "CO1",
                                      "CO2", "VECIN", "VECOUT", "VECCALC", "SPM", "TSCM", "C2PIPE2GM", "C2PIPE2LOCAL"};
    static_assert(std::size(kNames) == static_cast<size_t>(TPosition::MAX));
    return kNames[static_cast<int>(position)];
}

bool IsPool(const RunningCore& core, const Arena& arena) { return &arena != &core.queues.arenas[IndexOf(arena.space)]; }

uint64_t Aligned(const RunningCore& core, const Arena& arena, uint64_t bytes)
{
    const uint64_t alignment = core.kind().MemoryOf(arena.space).alignment;
    return (bytes + alignment - 1) / alignment * alignment;
}

Arena& ArenaOf(RunningCore& core, Arena* pool, Space space, CallSite at)
{
    Arena& arena = pool != nullptr ? *pool : core.queues.arenas[IndexOf(space)];
    if (core.queues.pipe == nullptr || arena.generation != core.queues.pipeGeneration) {
        core.Fault(rules::kBufferNotInitialised, at, "%s",
                   pool != nullptr ? "the TBufPool has no memory: InitBufPool must come first"
                                   : "the TPipe has been destroyed: Init must come first");
        core.Halt();
    }
    if (arena.space != space) {
        core.Fault(rules::kWrongMemory, at, "a pool in the %s has no buffers in the %s",
                   core.kind().MemoryOf(arena.space).name, core.kind().MemoryOf(space).name);
        core.Halt();
    }
    return arena;
}

void RequireRoom(RunningCore& core, const Arena& arena, uint64_t end, CallSite at)
{
    if (end > arena.end) {
        core.Fault(rules::kUbOverBudget, at, "the buffers now take %lu bytes, and the %s has %u", end - arena.begin,
                   IsPool(core, arena) ? "pool" : core.kind().MemoryOf(arena.space).name, arena.end - arena.begin);
    }
    if (end > INT32_MAX) {
        core.Halt();
    }
}

uint32_t Cut(RunningCore& core, Arena& arena, uint64_t bytes, CallSite at)
{
    const uint32_t offset = arena.next;
    RequireRoom(core, arena, offset + bytes, at);
    arena.next += static_cast<uint32_t>(bytes);
    return offset;
}

void RequireSlots(RunningCore& core, uint32_t wanted, uint32_t limit, CallSite at)
{
    if (wanted > limit) {
        core.Fault(rules::kTooManyBuffers, at, "this makes %u buffers, and there is room for %u", wanted, limit);
        core.Halt();
    }
}

uint16_t NewSlots(RunningCore& core, uint32_t count, CallSite at)
{
    const uint32_t first = core.queues.slotsInUse;
    core.queues.slotsInUse += count;
    RequireSlots(core, core.queues.slotsInUse, kMaxSlots, at);
    while (core.buffers().size() < core.queues.slotsInUse) {
        core.queues.buffers.push_back({0, 0, 0, Buffer::State::Released, Space::Ub, false, "VECCALC", at, at, 0});
        core.queues.bookings.emplace_back();
    }
    return static_cast<uint16_t>(first);
}

void AssignSlots(RunningCore& core, Arena& arena, Queue& queue, uint32_t count, CallSite at)
{
    if (IsPool(core, arena)) {
        RequireSlots(core, arena.slotsUsed + count, arena.slots, at);
        queue.first = arena.firstSlot + arena.slotsUsed;
        arena.slotsUsed += count;
    } else {
        RequireSlots(core, core.queues.pipeBuffers += count, core.kind().pipeBuffers, at);
        queue.first = NewSlots(core, count, at);
    }
    queue.count = static_cast<uint16_t>(count);
    queue.next = 0;
    queue.generation = count == 0 ? 0 : ++core.queues.generations;
}

void CreateBuffer(RunningCore& core, const Queue& queue, uint16_t ordinal, Placement placement, CallSite at)
{
    core.Settle();
    const uint16_t index = queue.first + ordinal;
    Buffer& buffer = core.queues.buffers[index];
    const Buffer::State state = queue.isQueue ? Buffer::State::Free : Buffer::State::Held;
    buffer = {placement.offset,
              placement.bytes,
              buffer.lease + 1,
              state,
              queue.space,
              queue.isQueue,
              NameOf(queue.position),
              at,
              at,
              ordinal,
              queue.isOfWholeBlock};
    core.queues.bookings[index] = {queue.generation};
    core.queues.bookings[index].freed = queue.freed;
    core.AnnounceBuffer(index);
}

void ReleaseAll(RunningCore& core, CallSite at)
{
    core.Settle();
    ReportLeakedTensors(core);
    for (uint16_t index = 0; index < core.queues.slotsInUse; ++index) {
        AwaitBufferFlag(core, index, at);
        core.queues.buffers[index].state = Buffer::State::Released;
        core.queues.buffers[index].changedAt = at;
        core.queues.bookings[index].generation = 0;
    }
    core.events.ForEachBank([](Pipe, Pipe, FlagBank& bank) { bank.FreeAllIds(); });
    core.queues.ForgetBuffers();
    for (uint8_t space = 0; space < kMaxSpaces; ++space) {
        core.queues.arenas[space] = {Space{space},
                                     0,
                                     0,
                                     core.kind().MemoryOf(Space{space}).BytesForBuffers(),
                                     0,
                                     0,
                                     0,
                                     core.queues.pipeGeneration};
    }
}

void ReportPipes(RunningCore& core, const Rule& rule, CallSite at, const char* what)
{
    core.Report({&rule, at, what, {}, {}, core.queues.pipeCreatedAt});
    core.StopIfDue();
}

FlagBank* FlagsOf(AscendC::HardEvent event)
{
    RunningCore& core = RunningCore::Current();
    const auto from = core.kind().PipeOf(SourceOf(event));
    const auto to = core.kind().PipeOf(TargetOf(event));
    return from && to ? &core.events.Between(*from, *to) : nullptr;
}

}  // namespace

void CreateBuffers(Arena* pool, Queue& queue, uint32_t count, uint32_t bytes, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    Arena& arena = ArenaOf(core, pool, queue.space, at);
    const uint32_t offset = Cut(core, arena, Aligned(core, arena, bytes) * count, at);
    const auto each = static_cast<uint32_t>(Aligned(core, arena, bytes));
    AssignSlots(core, arena, queue, count, at);
    for (uint16_t ordinal = 0; ordinal < count; ++ordinal) {
        CreateBuffer(core, queue, ordinal, {offset + ordinal * each, each}, at);
    }
}

void PlaceBuffers(Queue& queue, const Placement* placements, uint32_t count, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    Arena& arena = ArenaOf(core, nullptr, queue.space, at);
    AssignSlots(core, arena, queue, count, at);
    for (uint16_t ordinal = 0; ordinal < count; ++ordinal) {
        const Placement& placement = placements[ordinal];
        RequireRoom(core, arena, placement.offset + Aligned(core, arena, placement.bytes), at);
        CreateBuffer(core, queue, ordinal,
                     {placement.offset, static_cast<uint32_t>(Aligned(core, arena, placement.bytes))}, at);
    }
}

void CreatePool(Arena* parent, Arena& pool, uint32_t bytes, Arena* shared, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    Arena& arena = ArenaOf(core, parent, pool.space, at);
    if (shared != nullptr) {
        pool.begin = ArenaOf(core, shared, pool.space, at).begin;
        RequireRoom(core, *shared, pool.begin + Aligned(core, arena, bytes), at);
    } else {
        pool.begin = Cut(core, arena, Aligned(core, arena, bytes), at);
    }
    pool.end = pool.begin + static_cast<uint32_t>(Aligned(core, arena, bytes));
    if (pool.generation != arena.generation) {
        pool.generation = arena.generation;
        pool.firstSlot = NewSlots(core, pool.slots, at);
        pool.slotsUsed = 0;
    }
    ResetPool(pool, at);
}

void BindQueue(Queue& queue, const PoolSlot& first, uint32_t count, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const Arena& pool = ArenaOf(core, first.pool, queue.space, at);
    RequireSlots(core, first.index + count, pool.slots, at);
    if (*first.generation < pool.generation) {
        *first.generation = ++core.queues.generations;
    }
    queue.first = pool.firstSlot + first.index;
    queue.count = static_cast<uint16_t>(count);
    queue.next = 0;
    queue.generation = count == 0 ? 0 : *first.generation;
}

void PlaceInPool(const Queue& queue, const PoolSlot& slot, uint32_t ordinal, uint32_t offset, uint32_t bytes,
                 CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const Arena& pool = ArenaOf(core, slot.pool, queue.space, at);
    if (queue.generation < pool.generation || ordinal >= queue.count) {
        core.Fault(rules::kBufferNotInitialised, at, "InitStartBufHandle has given the queue no buffer %u", ordinal);
        core.Halt();
    }
    RequireRoom(core, pool, uint64_t{offset} + bytes, at);
    CreateBuffer(core, queue, static_cast<uint16_t>(ordinal), {offset, bytes}, at);
}

// The buffers stay usable until InitBuffer gives their slots to others.
void ResetPool(Arena& pool, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    if (pool.generation != 0 && pool.generation == core.queues.pipeGeneration) {
        for (uint16_t slot = 0; slot < pool.slots; ++slot) {
            AwaitBufferFlag(core, pool.firstSlot + slot, at);
        }
    }
    pool.next = pool.begin;
    pool.slotsUsed = 0;
}

// The library looks for it above the buffers of the newest TPipe.
void RequireSpareUb(CallSite at)
{
    RunningCore& core = RunningCore::Current();
    if (core.queues.giver != nullptr && core.queues.giver != core.queues.pipe) {
        ReportPipes(core, rules::kSecondPipe, core.Blamed(at),
                    "the scratch comes from the newest TPipe, and so lies on the buffers of an older one");
    }
}

LocalSpan SpareUb(CallSite at)
{
    RequireSpareUb(at);
    const RunningCore& core = RunningCore::Current();
    const uint32_t end = core.chip().ubBytesReported;
    const uint32_t begin = std::min(core.queues.arenas[IndexOf(Space::Ub)].next, end);
    return {{begin, 0, Address::kNoOwner, Space::Ub}, end - begin};
}

void OpenPipe(AscendC::TPipe& pipe, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    core.kernel.lastCall = at;
    if (core.queues.pipe != nullptr && core.queues.pipe != &pipe) {
        if (core.queues.giver != nullptr) {
            return ReportPipes(core, rules::kSecondPipe, at, "a TPipe is created while another has buffers");
        }
        ReportPipes(core, rules::kIdlePipe, at, "a TPipe is created while another, which has no buffers, is alive");
    }
    core.queues.pipe = &pipe;
    core.queues.pipeCreatedAt = at;
    ResetPipe(at);
}

// Each TPipe cuts the UB from its start.
void ClaimMemories(AscendC::TPipe& pipe, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    if (core.queues.giver == nullptr) {
        core.queues.giver = &pipe;
    } else if (core.queues.giver != &pipe) {
        ReportPipes(core, rules::kSecondPipe, at, "two TPipes give out the same memory");
    }
}

void ResetPipe(CallSite at)
{
    ReleaseAll(RunningCore::Current(), at);
    AscendC::InitSocState();
}

void ClosePipe(const AscendC::TPipe& pipe, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    Queues& queues = core.queues;
    if (queues.giver == &pipe || (queues.giver == nullptr && queues.pipe == &pipe)) {
        ReleaseAll(core, at);
    }
    if (queues.pipe == &pipe) {
        queues.pipe = queues.giver;
    }
}

AscendC::TEventID FindFreeEventId(AscendC::HardEvent event, CallSite at)
{
    const FlagBank* bank = FlagsOf(event);
    RunningCore& core = RunningCore::Current();
    const uint32_t ids = core.kind().eventIds;
    const uint32_t id = bank == nullptr ? 0 : bank->LowestFreeId();
    if (id >= ids) {
        core.Fault(rules::kEventId, at, "all %u event ids between these pipes are taken", ids);
    }
    return static_cast<AscendC::TEventID>(id < ids ? id : 0);
}

void MarkEventId(AscendC::HardEvent event, AscendC::TEventID id, bool isTaken)
{
    FlagBank* bank = FlagsOf(event);
    if (bank != nullptr && static_cast<uint32_t>(id) < Core::Current().kind().eventIds) {
        isTaken ? bank->TakeId(id) : bank->FreeId(id);
    }
}

}  // namespace opsim

void opsim::SetPipeOfCore(AscendC::TPipe* pipe) { RunningCore::Current().queues.pipe = pipe; }

AscendC::TPipe* GetTPipePtr() { return opsim::RunningCore::Current().queues.pipe; }
