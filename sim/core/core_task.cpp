#include "core/core_task.h"

#include "core/debugger.h"

namespace opsim {

void CoreTask::Start(void (*body)(), bool hasCompany)
{
    hasCompany_ = hasCompany;
    hasAtomicTurn_ = completed_ = false;
    interruptedBy_ = 0;
    lastRead_ = sameReads_ = cacheBypasses_ = totalTicks = 0;
    ticks.store(0, std::memory_order_relaxed);
    overdue.store(false, std::memory_order_relaxed);
    fiber_.Prepare(body);
}

CoreTask::State CoreTask::Resume()
{
    next_ = State::Ended;
    fiber_.Resume();
    return next_;
}

void CoreTask::Suspend(State next)
{
    next_ = next;
    fiber_.Suspend();
}

void CoreTask::Await(Rendezvous& wait)
{
    rendezvous = &wait;
    hasAtomicTurn_ = false;
    Suspend(State::Waiting);
}

void CoreTask::AwaitAtomicTurn()
{
    if (!hasAtomicTurn_) {
        Suspend(State::AwaitsTurn);
        hasAtomicTurn_ = true;
    }
}

void CoreTask::GiveWay()
{
    if (hasCompany_) {
        Suspend(State::Polling);
    }
}

void CoreTask::Complete()
{
    completed_ = true;
    fiber_.Abandon();
}

void CoreTask::Interrupt(int signal)
{
    if (signal == SIGURG) {  // a debugger has seen any other signal
        StopInDebugger("[time-limit] the kernel is still running, here");
    }
    interruptedBy_ = signal;
    fiber_.Abandon();
}

}  // namespace opsim
