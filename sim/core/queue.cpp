// The life of a buffer in its queue, and the flags that each step implies.
#include <utility>

#include "core/rules.h"
#include "core/running_core.h"

namespace opsim {
namespace {

using AscendC::HardEvent;

// The faults lie apart, which keeps the calls that a kernel makes for every tile short.
#define OPSIM_FAULT __attribute__((noinline, cold))
#define OPSIM_STEP inline __attribute__((always_inline))

OPSIM_FAULT void ReportNoMemory(RunningCore& core, const Queue& queue, const char* call, CallSite at)
{
    core.Fault(rules::kBufferNotInitialised, at, "%s on a %s %s", call, queue.isQueue ? "queue" : "TBuf",
               queue.generation == 0 ? "that InitBuffer has given no memory" : "whose memory has been released");
}

// These two are for a tensor that is not the queue's own, and return whether the call has a buffer to act on. On the
// device a queue acts on any buffer that it is handed, with its own events.
OPSIM_FAULT bool EnqueueStranger(RunningCore& core, const Address& tensor, CallSite at)
{
    if (core.BufferOf(tensor) == nullptr) {
        core.Fault(rules::kWrongQueue, at, "EnQue of a tensor that no queue or TBuf gave out");
        return false;
    }
    core.queues.anyBorrowed = true;
    core.BufferFault(rules::kBorrowedQueue, at, tensor.owner, "EnQue of a tensor that this queue did not give out");
    return true;
}

OPSIM_FAULT bool FreeStranger(RunningCore& core, const Queue& queue, const Address& tensor, CallSite at)
{
    if (const Buffer* buffer = core.BufferOf(tensor); buffer == nullptr || !buffer->inQueue) {
        core.Fault(rules::kWrongQueue, at, "FreeTensor of a tensor that no queue gave out");
        return false;
    }
    if (core.queues.bookings[tensor.owner].freed == queue.freed) {
        core.BufferFault(rules::kBorrowedQueue, at, tensor.owner,
                         "FreeTensor of a tensor from another queue between the same pipes");
    } else {
        core.BufferFault(rules::kWrongQueue, at, tensor.owner,
                         "FreeTensor of a tensor from a queue between other pipes, which will wait for a flag that "
                         "this call does not set");
    }
    return true;
}

[[noreturn]] OPSIM_FAULT void HaltOnEmptyQueue(RunningCore& core, const Queue& queue, CallSite at)
{
    core.Report({&rules::kDequeEmpty, at, "DeQue on an empty queue", core.NameOfBuffer(queue.first)});
    core.Halt();
}

OPSIM_STEP void AwaitFlagOf(RunningCore& core, uint16_t index, CallSite at)
{
    if (Booking& booking = core.queues.bookings[index]; booking.flagBank != nullptr) {
        std::exchange(booking.flagBank, nullptr)->FreeId(booking.eventId);
        core.AnnounceFlag(SyncEvent::Kind::WaitFlag, index, booking, at);
    }
}

// On the device the flag occupies an event id until it is waited for.
OPSIM_STEP void SetFlagOf(RunningCore& core, uint16_t index, HardEvent event, CallSite at)
{
    Booking& booking = core.queues.bookings[index];
    if (booking.flagBank != nullptr) {  // only in a kernel that goes on after a fault
        AwaitBufferFlag(core, index, at);
    }
    const CoreKind& kind = core.kind();
    if (kind.MemoryOf(core.buffers()[index].space).isForeign) {
        return;
    }
    const std::optional<Pipe>& from = kind.pipesByApiNumber[SourceOf(event)];
    const std::optional<Pipe>& to = kind.pipesByApiNumber[TargetOf(event)];
    if (!from || !to) {
        return core.BufferFault(rules::kNoSuchEvent, at, index,
                                "the chip has no event for a queue between these positions");
    }
    FlagBank& bank = core.events.Between(booking.flagFrom = *from, booking.flagTo = *to);
    const uint32_t id = bank.LowestFreeId();
    bank.TakeId(id);
    booking.flagBank = &bank;
    booking.eventId = static_cast<uint8_t>(id);
    if (id >= kind.eventIds) {
        core.Fault(rules::kTooManyQueueEvents, at, "the queues at %s need more than the %u event ids that the core has",
                   core.buffers()[index].position, kind.eventIds);
    }
    core.AnnounceFlag(SyncEvent::Kind::SetFlag, index, booking, at);
}

OPSIM_STEP RunningCore& CoreOf(const Queue& queue, const char* call, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    core.Settle();
    core.kernel.lastCall = at;
    if (!core.queues.IsInitialised(queue)) {
        ReportNoMemory(core, queue, call, at);
        core.Halt();
    }
    return core;
}

OPSIM_STEP void Change(Buffer& buffer, Buffer::State state, CallSite at)
{
    buffer.state = state;
    buffer.changedAt = at;
}

OPSIM_STEP bool Owns(const Queue& queue, const Address& tensor)
{
    return static_cast<uint32_t>(tensor.owner - queue.first) < queue.count;
}

#undef OPSIM_FAULT
#undef OPSIM_STEP

}  // namespace

void AwaitBufferFlag(RunningCore& core, uint16_t index, CallSite at)
{
    core.Settle();
    AwaitFlagOf(core, index, at);
}

LocalSpan AllocBuffer(Queue& queue, CallSite at)
{
    RunningCore& core = CoreOf(queue, "AllocTensor", at);
    for (uint32_t tried = 0; tried < queue.count; ++tried) {
        const uint16_t index = queue.first + queue.next;
        queue.next = queue.next + 1 == queue.count ? 0 : queue.next + 1;
        if (Buffer& buffer = core.queues.buffers[index]; buffer.state == Buffer::State::Free) {
            Change(buffer, Buffer::State::Held, at);
            ++buffer.lease;
            AwaitFlagOf(core, index, at);
            if (core.watcherOfAllocations != nullptr) {
                core.watcherOfAllocations->OnBufferAllocated(index);
            }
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
    if (!Owns(queue, tensor) && !EnqueueStranger(core, tensor, at)) {
        return false;
    }
    const uint16_t index = tensor.owner;
    Buffer& buffer = core.queues.buffers[index];
    if (buffer.state != Buffer::State::Held) {
        core.BufferFault(rules::kQueueOrder, at, index,
                         buffer.state == Buffer::State::Queued ? "EnQue of a tensor that is already in the queue"
                                                               : "EnQue of a tensor that has been freed");
    } else if (queue.depth > 0 && (queue.depth < queue.count || core.queues.anyBorrowed) &&
               CountQueuedBuffers(queue) >= queue.depth) {
        core.Fault(rules::kQueueOverflow, at, "EnQue on a full queue: its depth is %d", queue.depth);
    }
    Change(buffer, Buffer::State::Queued, at);
    core.queues.bookings[index].queuedAs = core.queues.enqueues++;
    core.queues.bookings[index].queuedIn = queue.first;
    SetFlagOf(core, index, event, at);
    return true;
}

LocalSpan DequeueBuffer(Queue& queue, CallSite at)
{
    RunningCore& core = CoreOf(queue, "DeQue", at);
    Queues& queues = core.queues;
    uint32_t oldest = 0;
    uint64_t queuedAs = UINT64_MAX;
    const Range candidates = queues.Candidates(queue);
    for (uint32_t index = candidates.begin; index < candidates.end; ++index) {
        if (queues.IsIn(queue, index) && queues.bookings[index].queuedAs < queuedAs) {
            queuedAs = queues.bookings[oldest = index].queuedAs;
        }
    }
    if (queuedAs == UINT64_MAX) {
        HaltOnEmptyQueue(core, queue, at);
    }
    Change(queues.buffers[oldest], Buffer::State::Held, at);
    AwaitFlagOf(core, oldest, at);
    return queues.SpanOf(oldest);
}

void FreeBuffer(Queue& queue, const Address& tensor, CallSite at)
{
    RunningCore& core = CoreOf(queue, "FreeTensor", at);
    if (!Owns(queue, tensor) && !FreeStranger(core, queue, tensor, at)) {
        return;
    }
    const uint16_t index = tensor.owner;
    Buffer& buffer = core.queues.buffers[index];
    if (buffer.state == Buffer::State::Queued) {
        core.BufferFault(rules::kQueueOrder, at, index, "FreeTensor of a tensor that is still in the queue");
    } else if (buffer.state != Buffer::State::Held) {
        core.BufferFault(rules::kDoubleFree, at, index, "FreeTensor of a tensor that is already free");
        return;
    }
    Change(buffer, Buffer::State::Free, at);
    SetFlagOf(core, index, queue.freed, at);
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

int32_t CountQueuedBuffers(const Queue& queue)
{
    const Queues& queues = RunningCore::Current().queues;
    const Range candidates = queues.IsInitialised(queue) ? queues.Candidates(queue) : Range{};
    int32_t count = 0;
    for (uint64_t index = candidates.begin; index < candidates.end; ++index) {
        count += queues.IsIn(queue, index);
    }
    return count;
}

int32_t CountFreeBuffers(const Queue& queue)
{
    const RunningCore& core = RunningCore::Current();
    int32_t count = 0;
    for (uint16_t ordinal = 0; ordinal < queue.count && core.queues.IsInitialised(queue); ++ordinal) {
        count += core.buffers()[queue.first + ordinal].state == Buffer::State::Free;
    }
    return count;
}

// Kernels get buffers that they then leave unused, so the core can go on with an unbound tensor.
LocalSpan WholeBuffer(const Queue& buffer, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    core.kernel.lastCall = at;
    if (!core.queues.IsInitialised(buffer)) {
        ReportNoMemory(core, buffer, "Get", at);
        return {};
    }
    return core.queues.SpanOf(buffer.first);
}

void ReportLeakedTensors(RunningCore& core)
{
    for (uint16_t index = 0; index < core.queues.slotsInUse; ++index) {
        const Buffer& buffer = core.buffers()[index];
        if (buffer.state == Buffer::State::Queued) {
            core.Report({&rules::kFlagLeftSet, buffer.changedAt,
                         "this tensor never leaves its queue, so the flag of its EnQue would reach the next kernel",
                         core.NameOfBuffer(index)});
        } else if (buffer.inQueue && buffer.state == Buffer::State::Held) {
            core.Report(
                {&rules::kTensorLeak, buffer.changedAt, "this tensor is never freed", core.NameOfBuffer(index)});
        }
    }
}

}  // namespace opsim
