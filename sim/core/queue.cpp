// The life of a buffer in its queue, and the flags that each step implies.
#include "core/rules.h"
#include "core/running_core.h"

namespace opsim {
namespace {

using AscendC::HardEvent;

SyncEvent FlagOf(SyncEvent::Kind kind, HardEvent event, uint16_t index, CallSite at)
{
    return {kind, at, *PipeOf(SourceOf(event)), *PipeOf(TargetOf(event)), kEventIds + index};
}

// On the device the flag occupies an event id until it is waited for.
void SetBufferFlag(RunningCore& core, uint16_t index, HardEvent event, CallSite at)
{
    AwaitBufferFlag(core, index, at);  // only a kernel that goes on after a fault has one pending
    const SyncEvent flag = FlagOf(SyncEvent::Kind::SetFlag, event, index, at);
    uint64_t& taken = core.FlagsOf(flag.from, flag.to).taken;
    Booking& booking = core.bookings[index];
    booking.pendingEvent = event;
    booking.eventId = static_cast<uint8_t>(__builtin_ctzll(~taken | uint64_t{1} << 63));
    taken |= uint64_t{1} << booking.eventId;
    if (booking.eventId >= kEventIds) {
        core.Fault(rules::kTooManyQueueEvents, at, "the queues at %s need more than the %u event ids that the core has",
                   core.buffers()[index].position, kEventIds);
    }
    core.Announce(flag);
}

bool IsInitialised(const RunningCore& core, const Queue& queue)
{
    return queue.generation != 0 && queue.first < core.bookings.size() &&
           core.bookings[queue.first].generation == queue.generation;
}

bool RequireMemory(RunningCore& core, const Queue& queue, const char* call, CallSite at)
{
    core.lastCall = at;
    if (!IsInitialised(core, queue)) {
        core.Fault(rules::kBufferNotInitialised, at, "%s on a %s %s", call, queue.isQueue ? "queue" : "TBuf",
                   queue.generation == 0 ? "that InitBuffer has given no memory" : "whose memory has been released");
        return false;
    }
    return true;
}

RunningCore& CoreOf(const Queue& queue, const char* call, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    if (!RequireMemory(core, queue, call, at)) {
        core.Halt();
    }
    return core;
}

UbSpan SpanOf(const RunningCore& core, uint16_t index)
{
    const Buffer& buffer = core.buffers()[index];
    return {{buffer.offset, buffer.lease, index, Space::Ub}, buffer.bytes};
}

void Change(RunningCore& core, uint16_t index, Buffer::State state, CallSite at)
{
    Buffer& buffer = core.MutableBuffers()[index];
    buffer.state = state;
    buffer.changedAt = at;
}

// Whether the tensor has a queue buffer to act on, in this queue or, after a finding, in another.
bool CheckOwner(RunningCore& core, const Queue& queue, const Address& tensor, const char* call, CallSite at)
{
    if (tensor.owner >= queue.first && tensor.owner < queue.first + queue.count) {
        return true;
    }
    if (tensor.owner >= core.buffers().size() || !core.buffers()[tensor.owner].inQueue) {
        core.Fault(rules::kWrongQueue, at, "%s of a tensor that no queue gave out", call);
        return false;
    }
    core.BufferFault(rules::kWrongQueue, at, tensor.owner, "the tensor belongs to another queue");
    return true;
}

int32_t Count(const Queue& queue, Buffer::State state)
{
    const RunningCore& core = RunningCore::Current();
    int32_t count = 0;
    for (uint16_t ordinal = 0; ordinal < queue.count && IsInitialised(core, queue); ++ordinal) {
        count += core.buffers()[queue.first + ordinal].state == state;
    }
    return count;
}

}  // namespace

void AwaitBufferFlag(RunningCore& core, uint16_t index, CallSite at)
{
    Booking& booking = core.bookings[index];
    if (booking.pendingEvent != HardEvent::MAX) {
        const SyncEvent flag = FlagOf(SyncEvent::Kind::WaitFlag, booking.pendingEvent, index, at);
        core.FlagsOf(flag.from, flag.to).taken &= ~(uint64_t{1} << booking.eventId);
        booking.pendingEvent = HardEvent::MAX;
        core.Announce(flag);
    }
}

UbSpan AllocBuffer(Queue& queue, CallSite at)
{
    RunningCore& core = CoreOf(queue, "AllocTensor", at);
    for (uint16_t tried = 0; tried < queue.count; ++tried) {
        const uint16_t index = queue.first + queue.next;
        queue.next = queue.next + 1 == queue.count ? 0 : queue.next + 1;
        if (core.buffers()[index].state == Buffer::State::Free) {
            Change(core, index, Buffer::State::Held, at);
            ++core.MutableBuffers()[index].lease;
            AwaitBufferFlag(core, index, at);
            return SpanOf(core, index);
        }
    }
    core.BufferFault(rules::kNoFreeBuffer, at, queue.first + queue.next,
                     "every buffer of the queue is in use, so AllocTensor would wait forever");
    core.Halt();
}

bool EnqueueBuffer(Queue& queue, const Address& tensor, HardEvent event, CallSite at)
{
    RunningCore& core = CoreOf(queue, "EnQue", at);
    if (!CheckOwner(core, queue, tensor, "EnQue", at)) {
        return false;
    }
    const Buffer::State state = core.buffers()[tensor.owner].state;
    if (state != Buffer::State::Held) {
        core.BufferFault(rules::kQueueOrder, at, tensor.owner,
                         state == Buffer::State::Queued ? "EnQue of a tensor that is already in the queue"
                                                        : "EnQue of a tensor that has been freed");
    } else if (queue.depth > 0 && queue.depth < queue.count && Count(queue, Buffer::State::Queued) >= queue.depth) {
        core.Fault(rules::kQueueOverflow, at, "EnQue on a full queue: its depth is %d", queue.depth);
    }
    Change(core, tensor.owner, Buffer::State::Queued, at);
    core.bookings[tensor.owner].queuedAs = core.kernel.enqueues++;
    SetBufferFlag(core, tensor.owner, event, at);
    return true;
}

UbSpan DequeueBuffer(Queue& queue, CallSite at)
{
    RunningCore& core = CoreOf(queue, "DeQue", at);
    std::optional<uint16_t> oldest;
    for (uint16_t index = queue.first; index < queue.first + queue.count; ++index) {
        if (core.buffers()[index].state == Buffer::State::Queued &&
            (!oldest || core.bookings[index].queuedAs < core.bookings[*oldest].queuedAs)) {
            oldest = index;
        }
    }
    if (!oldest) {
        core.Report({&rules::kDequeEmpty, at, "DeQue on an empty queue", core.NameOfBuffer(queue.first)});
        core.Halt();
    }
    Change(core, *oldest, Buffer::State::Held, at);
    AwaitBufferFlag(core, *oldest, at);
    return SpanOf(core, *oldest);
}

void FreeBuffer(Queue& queue, const Address& tensor, CallSite at)
{
    RunningCore& core = CoreOf(queue, "FreeTensor", at);
    if (!CheckOwner(core, queue, tensor, "FreeTensor", at)) {
        return;
    }
    const Buffer& buffer = core.buffers()[tensor.owner];
    if (buffer.state == Buffer::State::Queued) {
        core.BufferFault(rules::kQueueOrder, at, tensor.owner, "FreeTensor of a tensor that is still in the queue");
    } else if (buffer.state != Buffer::State::Held) {
        core.BufferFault(rules::kDoubleFree, at, tensor.owner, "FreeTensor of a tensor that is already free");
        return;
    }
    Change(core, tensor.owner, Buffer::State::Free, at);
    SetBufferFlag(core, tensor.owner, queue.freed, at);
}

void AwaitFreedBuffers(const Queue& queue, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    for (uint16_t index = queue.first; index < queue.first + queue.count && IsInitialised(core, queue); ++index) {
        if (core.buffers()[index].state == Buffer::State::Free) {
            AwaitBufferFlag(core, index, at);
        }
    }
}

int32_t CountQueuedBuffers(const Queue& queue) { return Count(queue, Buffer::State::Queued); }
int32_t CountFreeBuffers(const Queue& queue) { return Count(queue, Buffer::State::Free); }

// Kernels get buffers that they then leave unused, so the core can go on with an unbound tensor.
UbSpan WholeBuffer(const Queue& buffer, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    return RequireMemory(core, buffer, "Get", at) ? SpanOf(core, buffer.first) : UbSpan{};
}

void ReportLeakedTensors(RunningCore& core)
{
    for (uint16_t index = 0; index < core.kernel.slotsInUse; ++index) {
        const Buffer& buffer = core.buffers()[index];
        if (buffer.inQueue && (buffer.state == Buffer::State::Held || buffer.state == Buffer::State::Queued)) {
            core.Report({&rules::kTensorLeak, buffer.changedAt,
                         buffer.state == Buffer::State::Held ? "this tensor is never freed"
                                                             : "this tensor never leaves its queue",
                         core.NameOfBuffer(index)});
        }
    }
}

}  // namespace opsim
