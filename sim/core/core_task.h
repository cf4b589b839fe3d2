// One core as the scheduler sees it: a fiber that runs, waits and is timed.
#pragma once

#include <pthread.h>

#include <atomic>

#include "core/fiber.h"

namespace opsim {

struct Rendezvous;

class CoreTask {
public:
    enum class State : uint8_t {
        Ready,
        Running,
        AwaitsTurn,  // for atomic writes
        Polling,     // gave way in a loop that only another core can end
        Waiting,     // at a rendezvous
        Ended,
    };

    // For the scheduler. Resume returns the state that the core has entered.
    void Start(void (*body)(), bool hasCompany);
    State Resume();
    bool completed() const { return completed_; }
    int interruptedBy() const { return interruptedBy_; }

    // On the fiber.
    void Entered() { fiber_.Entered(); }
    bool HasOnStack(const void* pointer) const { return fiber_.HasOnStack(pointer); }
    void Await(Rendezvous& wait);
    void AwaitAtomicTurn();
    void GiveWay();
    [[noreturn]] void Complete();
    [[noreturn]] void Abandon() { fiber_.Abandon(); }
    // May be called from a signal handler.
    [[noreturn]] void Interrupt(int signal);

    // Whether the core has now read this global address so often in a row that it must be waiting for another's write.
    bool IsPolling(uint64_t address)
    {
        sameReads_ = address == lastRead_ ? sameReads_ + 1 : 1;
        lastRead_ = address;
        return sameReads_ % kPollingReads == 0;
    }
    // The same for going past the scalar cache, at whatever addresses: a core may wait for several flags in turn.
    bool IsPollingPastCache() { return ++cacheBypasses_ % kPollingReads == 0; }
    void NoteGlobalWrite() { lastRead_ = cacheBypasses_ = 0; }

    // Guarded by the execution's mutex.
    State state = State::Ended;
    Rendezvous* rendezvous = nullptr;  // while it waits
    pthread_t thread = {};
    uint64_t pollOrder = 0;
    uint32_t totalTicks = 0;
    // Shared with the watchdog.
    std::atomic<uint32_t> ticks{0};
    std::atomic<bool> overdue{false};

private:
    static constexpr uint32_t kPollingReads = 256;

    void Suspend(State next);

    uint64_t lastRead_ = 0;
    uint32_t sameReads_ = 0;
    uint32_t cacheBypasses_ = 0;
    State next_ = State::Ended;
    bool hasCompany_ = false;
    bool hasAtomicTurn_ = false;
    bool completed_ = false;
    int interruptedBy_ = 0;
    Fiber fiber_;
};

}  // namespace opsim
