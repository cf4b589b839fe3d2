// Cutting the UB into buffers and pools, and taking them back.
#include "basic_api/system.h"
#include "core/rules.h"
#include "core/running_core.h"
#include "core/sizes.h"

namespace opsim {
namespace {

using AscendC::TPosition;

constexpr uint16_t kMaxPipeBuffers = 64;
constexpr uint32_t kMaxSlots = 60000;  // below Address::kNoOwner; only pools that are made anew in a loop get here

const char* NameOf(TPosition position)
{
    return position == TPosition::VECIN ? "VECIN" : position == TPosition::VECOUT ? "VECOUT" : "VECCALC";
}

Arena& ArenaOf(RunningCore& core, Arena* pool, CallSite at)
{
    Arena& arena = pool != nullptr ? *pool : core.kernel.arena;
    if (core.kernel.pipe == nullptr || arena.generation != core.kernel.arena.generation) {
        core.Fault(rules::kBufferNotInitialised, at, "%s",
                   pool != nullptr ? "the TBufPool has no memory: InitBufPool must come first"
                                   : "the TPipe has been destroyed: Init must come first");
        core.Halt();
    }
    return arena;
}

void RequireRoom(RunningCore& core, const Arena& arena, uint64_t end, CallSite at)
{
    if (end > arena.end) {
        core.Fault(rules::kUbOverBudget, at, "the buffers now take %lu bytes, and the %s has %u", end - arena.begin,
                   &arena == &core.kernel.arena ? "UB" : "pool", arena.end - arena.begin);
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
    const uint32_t first = core.kernel.slotsInUse;
    core.kernel.slotsInUse += count;
    RequireSlots(core, core.kernel.slotsInUse, kMaxSlots, at);
    while (core.buffers().size() < core.kernel.slotsInUse) {
        core.MutableBuffers().push_back({0, 0, 0, Buffer::State::Released, false, "VECCALC", at, at, 0});
        core.bookings.emplace_back();
    }
    return static_cast<uint16_t>(first);
}

void AssignSlots(RunningCore& core, Arena& arena, Queue& queue, uint32_t count, CallSite at)
{
    RequireSlots(core, arena.slotsUsed + count, arena.slots, at);
    queue.first = &arena == &core.kernel.arena ? NewSlots(core, count, at) : arena.firstSlot + arena.slotsUsed;
    queue.count = static_cast<uint16_t>(count);
    queue.next = 0;
    queue.generation = count == 0 ? 0 : ++core.kernel.generations;
    arena.slotsUsed += queue.count;
}

void CreateBuffer(RunningCore& core, const Queue& queue, uint16_t ordinal, Placement placement, CallSite at)
{
    const uint16_t index = queue.first + ordinal;
    Buffer& buffer = core.MutableBuffers()[index];
    const Buffer::State state = queue.isQueue ? Buffer::State::Free : Buffer::State::Held;
    buffer = {placement.offset, placement.bytes, buffer.lease + 1, state, queue.isQueue, NameOf(queue.position), at, at,
              ordinal};
    core.bookings[index] = {queue.generation};
    core.AnnounceBuffer(index);
}

void ReleaseAll(RunningCore& core, CallSite at)
{
    ReportLeakedTensors(core);
    for (uint16_t index = 0; index < core.kernel.slotsInUse; ++index) {
        AwaitBufferFlag(core, index, at);
        core.MutableBuffers()[index].state = Buffer::State::Released;
        core.MutableBuffers()[index].changedAt = at;
        core.bookings[index].generation = 0;
    }
    for (int pair = 0; pair < kPipeCount * kPipeCount; ++pair) {
        core.FlagsOf(static_cast<Pipe>(pair / kPipeCount), static_cast<Pipe>(pair % kPipeCount)).taken = 0;
    }
    core.kernel.slotsInUse = 0;
    core.kernel.arena = {0, 0, core.ubBytes(), 0, kMaxPipeBuffers, 0, ++core.kernel.generations};
}

FlagBank* FlagsOf(AscendC::HardEvent event)
{
    const auto from = PipeOf(SourceOf(event));
    const auto to = PipeOf(TargetOf(event));
    return from && to ? &RunningCore::Current().FlagsOf(*from, *to) : nullptr;
}

}  // namespace

void CreateBuffers(Arena* pool, Queue& queue, uint32_t count, uint32_t bytes, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    Arena& arena = ArenaOf(core, pool, at);
    const uint32_t offset = Cut(core, arena, WholeBlocks(bytes) * count, at);
    const auto each = static_cast<uint32_t>(WholeBlocks(bytes));
    AssignSlots(core, arena, queue, count, at);
    for (uint16_t ordinal = 0; ordinal < count; ++ordinal) {
        CreateBuffer(core, queue, ordinal, {offset + ordinal * each, each}, at);
    }
}

void PlaceBuffers(Queue& queue, const Placement* placements, uint32_t count, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    Arena& arena = ArenaOf(core, nullptr, at);
    AssignSlots(core, arena, queue, count, at);
    for (uint16_t ordinal = 0; ordinal < count; ++ordinal) {
        const Placement& placement = placements[ordinal];
        RequireRoom(core, arena, placement.offset + WholeBlocks(placement.bytes), at);
        CreateBuffer(core, queue, ordinal, {placement.offset, static_cast<uint32_t>(WholeBlocks(placement.bytes))}, at);
    }
}

void CreatePool(Arena* parent, Arena& pool, uint32_t bytes, Arena* shared, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    Arena& arena = ArenaOf(core, parent, at);
    if (shared != nullptr) {
        pool.begin = ArenaOf(core, shared, at).begin;
        RequireRoom(core, *shared, pool.begin + WholeBlocks(bytes), at);
    } else {
        pool.begin = Cut(core, arena, WholeBlocks(bytes), at);
    }
    pool.end = pool.begin + static_cast<uint32_t>(WholeBlocks(bytes));
    if (pool.generation != arena.generation) {
        pool.generation = arena.generation;
        pool.firstSlot = NewSlots(core, pool.slots, at);
        pool.slotsUsed = 0;
    }
    ResetPool(pool, at);
}

// The buffers stay usable until InitBuffer gives their slots to others.
void ResetPool(Arena& pool, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    if (pool.generation != 0 && pool.generation == core.kernel.arena.generation) {
        for (uint16_t slot = 0; slot < pool.slots; ++slot) {
            AwaitBufferFlag(core, pool.firstSlot + slot, at);
        }
    }
    pool.next = pool.begin;
    pool.slotsUsed = 0;
}

UbSpan SpareUb()
{
    const RunningCore& core = RunningCore::Current();
    const uint32_t end = core.chip().ubBytesReported;
    const uint32_t begin = std::min(core.kernel.arena.next, end);
    return {{begin, 0, Address::kNoOwner, Space::Ub}, end - begin};
}

void OpenPipe(AscendC::TPipe& pipe, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    core.lastCall = at;
    if (core.kernel.pipe != nullptr && core.kernel.pipe != &pipe) {
        core.Report(
            {&rules::kSecondPipe, at, "a TPipe is created while another is alive", {}, {}, core.kernel.pipeCreatedAt});
        core.StopIfDue();
        return;
    }
    core.kernel.pipe = &pipe;
    core.kernel.pipeCreatedAt = at;
    ResetPipe(at);
}

void ResetPipe(CallSite at)
{
    ReleaseAll(RunningCore::Current(), at);
    AscendC::InitSocState();
}

void ClosePipe(const AscendC::TPipe& pipe, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    if (core.kernel.pipe == &pipe) {
        ReleaseAll(core, at);
        core.kernel.pipe = nullptr;
    }
}

AscendC::TEventID FindFreeEventId(AscendC::HardEvent event, CallSite at)
{
    const FlagBank* bank = FlagsOf(event);
    const uint32_t id = bank == nullptr ? 0 : __builtin_ctzll(~bank->taken | 1U << kEventIds);
    if (id == kEventIds) {
        RunningCore::Current().Fault(rules::kEventId, at, "all %u event ids between these pipes are taken", kEventIds);
    }
    return static_cast<AscendC::TEventID>(id % kEventIds);
}

void MarkEventId(AscendC::HardEvent event, AscendC::TEventID id, bool isTaken)
{
    FlagBank* bank = FlagsOf(event);
    if (bank != nullptr && static_cast<uint32_t>(id) < kEventIds) {
        bank->taken = (bank->taken & ~(uint64_t{1} << id)) | uint64_t{isTaken} << id;
    }
}

}  // namespace opsim

AscendC::TPipe* GetTPipePtr() { return opsim::RunningCore::Current().kernel.pipe; }
