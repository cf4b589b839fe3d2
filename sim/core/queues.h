// The TPipe of one core, with the buffers of its queues and pools. pipe.cpp and queue.cpp have the kernel's calls on
// it.
#pragma once

#include <vector>

#include "basic_api/pipe.h"
#include "core/core.h"
#include "core/events.h"

namespace opsim {

// What the queues know of a buffer, and observers need not.
struct alignas(32) Booking {
    uint32_t generation = 0;
    int32_t userTag = 0;
    uint64_t queuedAs = 0;  // orders the buffers of a queue
    // The flag that its last EnQue or FreeTensor set, until that is waited for.
    FlagBank* flagBank = nullptr;
    Pipe flagFrom = {};
    Pipe flagTo = {};
    uint8_t eventId = 0;
    AscendC::HardEvent freed = {};  // what its own queue waits for before it gives the buffer out again
    uint16_t queuedIn = 0;          // the first buffer of the queue that it is in
};

struct Queues {
    // For a new kernel.
    void Reset()
    {
        buffers.clear();
        bookings.clear();
        pipe = nullptr;
        generations = 0;
        enqueues = 0;
        looseUserTag = 0;
        ForgetBuffers();
    }

    // All memory is free again, and pools cut before have none.
    void ForgetBuffers()
    {
        slotsInUse = 0;
        pipeBuffers = 0;
        giver = nullptr;
        anyBorrowed = false;
        pipeGeneration = ++generations;
        for (Arena& arena : arenas) {
            arena.next = 0;
        }
    }

    bool IsInitialised(const Queue& queue) const
    {
        return queue.first < slotsInUse && bookings[queue.first].generation == queue.generation &&
               queue.generation != 0;
    }

    // The buffers that may be in the queue.
    Range Candidates(const Queue& queue) const
    {
        return anyBorrowed ? Range{0, slotsInUse} : Range{queue.first, uint64_t{queue.first} + queue.count};
    }

    bool IsIn(const Queue& queue, uint64_t index) const
    {
        return buffers[index].state == Buffer::State::Queued && bookings[index].queuedIn == queue.first;
    }

    LocalSpan SpanOf(uint16_t index) const
    {
        const Buffer& buffer = buffers[index];
        return {{buffer.offset, buffer.lease, index, buffer.space}, buffer.bytes};
    }

    std::vector<Buffer> buffers;
    std::vector<Booking> bookings;    // parallel to `buffers`
    AscendC::TPipe* pipe = nullptr;   // the newest
    AscendC::TPipe* giver = nullptr;  // the one that has given out memory
    CallSite pipeCreatedAt;
    Arena arenas[kMaxSpaces];  // the TPipe's own, one for each memory
    uint32_t pipeGeneration = 0;
    uint32_t pipeBuffers = 0;  // those that belong to no pool
    uint32_t slotsInUse = 0;
    uint32_t generations = 0;
    uint64_t enqueues = 0;
    bool anyBorrowed = false;  // a tensor has entered a queue that did not give it out
    int32_t looseUserTag = 0;  // of tensors that belong to no buffer
};

}  // namespace opsim
