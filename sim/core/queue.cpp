// The life of a buffer in its queue, and the flags that each step implies.
#include "core/rules.h"
#include "core/running_core.h"

namespace opsim {
namespace {

using AscendC::HardEvent;

SyncEvent FlagOf(const RunningCore& core, SyncEvent::Kind kind, uint16_t index, CallSite at)
{
    const Booking& booking = core.queues.bookings[index];
    return {kind, at, booking.flagFrom, booking.flagTo, core.kind().eventIds + index};
}

// On the device the flag occupies an event id until it is waited for.
inline __attribute__((always_inline)) void SetBufferFlag(RunningCore& core, uint16_t index, HardEvent event,
                                                         CallSite at)
{
    if (core.queues.bookings[index].hasFlag) {  // only in a kernel that goes on after a fault
        AwaitBufferFlag(core, index, at);
    }
    const CoreKind& kind = core.kind();
    const std::optional<Pipe> from = kind.PipeOf(SourceOf(event));
    const std::optional<Pipe> to = kind.PipeOf(TargetOf(event));
    if (!from || !to) {
        return core.BufferFault(rules::kNoSuchEvent, at, index,
                                "the chip has no event for a queue between these positions");
    }
    FlagBank& bank = core.events.Between(*from, *to);
    Booking& booking = core.queues.bookings[index];
    booking.hasFlag = true;
    booking.flagFrom = *from;
    booking.flagTo = *to;
    booking.eventId = static_cast<uint8_t>(bank.LowestFreeId());
    bank.TakeId(booking.eventId);
    if (booking.eventId >= kind.eventIds) {
        core.Fault(rules::kTooManyQueueEvents, at, "the queues at %s need more than the %u event ids that the core has",
                   core.buffers()[index].position, kind.eventIds);
    }
    core.Announce(FlagOf(core, SyncEvent::Kind::SetFlag, index, at));
}

inline bool RequireMemory(RunningCore& core, const Queue& queue, const char* call, CallSite at)
{
    core.kernel.lastCall = at;
    if (!core.queues.IsInitialised(queue)) {
        core.Fault(rules::kBufferNotInitialised, at, "%s on a %s %s", call, queue.isQueue ? "queue" : "TBuf",
                   queue.generation == 0 ? "that InitBuffer has given no memory" : "whose memory has been released");
        return false;
    }
    return true;
}

inline RunningCore& CoreOf(const Queue& queue, const char* call, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    core.Settle();
    if (!RequireMemory(core, queue, call, at)) {
        core.Halt();
    }
    return core;
}

void Change(RunningCore& core, uint16_t index, Buffer::State state, CallSite at)
{
    Buffer& buffer = core.queues.buffers[index];
    buffer.state = state;
    buffer.changedAt = at;
}

// Whether the tensor has a queue buffer to act on, in this queue or, after a finding, in another.
inline bool CheckOwner(RunningCore& core, const Queue& queue, const Address& tensor, const char* call, CallSite at)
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
    for (uint16_t ordinal = 0; ordinal < queue.count && core.queues.IsInitialised(queue); ++ordinal) {
        count += core.buffers()[queue.first + ordinal].state == state;
    }
    return count;
}

}  // namespace

void AwaitBufferFlag(RunningCore& core, uint16_t index, CallSite at)
{
    Booking& booking = core.queues.bookings[index];
    if (booking.hasFlag) {
        booking.hasFlag = false;
        core.events.Between(booking.flagFrom, booking.flagTo).FreeId(booking.eventId);
        core.Announce(FlagOf(core, SyncEvent::Kind::WaitFlag, index, at));
    }
}

LocalSpan AllocBuffer(Queue& queue, CallSite at)
{
    RunningCore& core = CoreOf(queue, "AllocTensor", at);
    for (uint16_t tried = 0; tried < queue.count; ++tried) {
        const uint16_t index = queue.first + queue.next;
        queue.next = queue.next + 1 == queue.count ? 0 : queue.next + 1;
        if (core.buffers()[index].state == Buffer::State::Free) {
            Change(core, index, Buffer::State::Held, at);
            ++core.queues.buffers[index].lease;
            AwaitBufferFlag(core, index, at);
            return core.queues.SpanOf(index);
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
    core.queues.bookings[tensor.owner].queuedAs = core.queues.enqueues++;
    SetBufferFlag(core, tensor.owner, event, at);
    return true;
}

LocalSpan DequeueBuffer(Queue& queue, CallSite at)
{
    RunningCore& core = CoreOf(queue, "DeQue", at);
    std::optional<uint16_t> oldest;
    for (uint16_t index = queue.first; index < queue.first + queue.count; ++index) {
        if (core.buffers()[index].state == Buffer::State::Queued &&
            (!oldest || core.queues.bookings[index].queuedAs < core.queues.bookings[*oldest].queuedAs)) {
            oldest = index;
        }
    }
    if (!oldest) {
        core.Report({&rules::kDequeEmpty, at, "DeQue on an empty queue", core.NameOfBuffer(queue.first)});
        core.Halt();
    }
    Change(core, *oldest, Buffer::State::Held, at);
    AwaitBufferFlag(core, *oldest, at);
    return core.queues.SpanOf(*oldest);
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
    for (uint16_t index = queue.first; index < queue.first + queue.count && core.queues.IsInitialised(queue); ++index) {
        if (core.buffers()[index].state == Buffer::State::Free) {
            AwaitBufferFlag(core, index, at);
        }
    }
}

int32_t CountQueuedBuffers(const Queue& queue) { return Count(queue, Buffer::State::Queued); }
int32_t CountFreeBuffers(const Queue& queue) { return Count(queue, Buffer::State::Free); }

// Kernels get buffers that they then leave unused, so the core can go on with an unbound tensor.
LocalSpan WholeBuffer(const Queue& buffer, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    return RequireMemory(core, buffer, "Get", at) ? core.queues.SpanOf(buffer.first) : LocalSpan{};
}

void ReportLeakedTensors(RunningCore& core)
{
    for (uint16_t index = 0; index < core.queues.slotsInUse; ++index) {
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
