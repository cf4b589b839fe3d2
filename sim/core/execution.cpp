#include "core/execution.h"

#include <signal.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "core/machine.h"
#include "core/rules.h"
#include "core/text.h"

namespace opsim {
namespace {

using State = CoreTask::State;

// Below this, waking a thread costs more than it saves.
constexpr uint64_t kBytesWorthThreads = 128 * 1024;

// Findings about a whole round follow those of the cores themselves.
constexpr uint64_t kFirstLaunchFinding = uint64_t{1} << 32;

constexpr uint64_t kIdlePollsPerCore = 4;

uint64_t TensorBytes(const Launch& launch)
{
    uint64_t bytes = 0;
    for (const Region& region : launch.regions) {
        bytes += region.role == Region::Role::Workspace ? 0 : region.bytes;
    }
    return bytes;
}

void WriteOut(std::string_view text)
{
    if (!text.empty()) {
        std::fwrite(text.data(), 1, text.size(), stdout);
        std::fflush(stdout);
    }
}

}  // namespace

Execution::Execution(const Launch& launch, const Settings& settings,
                     std::vector<std::unique_ptr<LaunchObserver>> observers)
    : launch_(launch), settings_(settings), observers_(std::move(observers))
{
}

void Execution::RunCores()
{
    Machine& machine = Machine::Get();
    machine.Enter(*this);
    const auto needsOneThread = [](const auto& observer) { return observer->NeedsOneThread(); };
    if (TensorBytes(launch_) >= kBytesWorthThreads && blockLocals_.empty() &&
        std::none_of(observers_.begin(), observers_.end(), needsOneThread)) {
        machine.Invite(*this, std::min(settings_.threads, launch_.CoreCount()) - 1);
    }
    Work();
    machine.Leave(*this);
}

LaunchResult Execution::Conclude()
{
    for (const auto& observer : observers_) {
        observer->OnLaunchEnd();
    }
    std::string printed;
    for (const auto& [core, text] : output_) {
        printed += text;
    }
    if (!settings_.printsAtOnce) {
        WriteOut(printed);
    }
    return log_.Publish(launch_, chip().name, failed_ || (!continuesOnError() && log_.HasFailure()), printed);
}

void Execution::Echo(std::string_view printed) const
{
    if (settings_.printsAtOnce) {
        WriteOut(printed);
    }
}

void Execution::Work()
{
    PrepareThreadForSignals();
    const Locked locked(monitor_);
    while (!over_) {
        RunningCore* core = Pick();
        // SIMT code may hold on to the address of threadIdx, which is a variable of the host's thread.
        if (core != nullptr && (core->raw.threads == nullptr || pthread_equal(core->task.thread, pthread_self()))) {
            RunSlice(*core);
        } else if (core != nullptr || running_ > 0) {
            monitor_.Wait();
            continue;
        } else {
            EndRound();
        }
        monitor_.NotifyAll();
    }
}

RunningCore* Execution::Pick()
{
    if (timedOut_) {
        return nullptr;
    }
    bool lowerCoresRest = true;
    bool someWait = false;
    RunningCore* poller = nullptr;
    for (RunningCore* core : live_) {
        if (core->task.state == State::Ready || (core->task.state == State::AwaitsTurn && lowerCoresRest)) {
            return core;
        }
        if (core->task.state != State::Polling) {
            lowerCoresRest &= core->task.state == State::Waiting;
            someWait |= core->task.state == State::Waiting;
        } else if (poller == nullptr || core->task.pollOrder < poller->task.pollOrder) {
            poller = core;
        }
    }
    if (nextCore_ < launch_.CoreCount() && HasRoomForNextCore()) {
        live_.push_back(Machine::Get().TakeCore());
        live_.back()->Start(*this, nextCore_++);
        return live_.back();
    }
    // What they poll for may have to come from a core that waits for the round to end.
    return someWait && idlePolls_ > kIdlePollsPerCore * live_.size() ? nullptr : poller;
}

// A block takes its cores together, and gives them back when the last has ended.
bool Execution::HasRoomForNextCore() const
{
    uint32_t otherBlocks = 0;
    uint32_t last = launch_.shape.BlockOf(nextCore_);
    const uint32_t most = chip().BlocksAtOnce(launch_.shape);
    for (auto core = live_.rbegin(); live_.size() >= most && core != live_.rend(); ++core) {
        otherBlocks += std::exchange(last, (*core)->block()) != (*core)->block();
    }
    return otherBlocks < most;
}

void Execution::RunSlice(RunningCore& core)
{
    core.task.state = State::Running;
    core.task.thread = pthread_self();
    ++running_;
    monitor_.Unlock();
    blockLocals_.Enter(core.number());
    const State next = core.Resume();
    blockLocals_.Leave(core.number());
    if (next == State::Ended) {
        core.Retire();
    }
    monitor_.Lock();
    --running_;
    core.task.state = next;
    core.task.pollOrder = polls_++;
    idlePolls_ = next == State::Polling ? idlePolls_ + 1 : 0;
    if (next == State::Ended) {
        lostCore_ |= !core.task.completed();
        timedOut_ |= !core.task.completed() && core.task.overdue;
        Retire(core);
    }
}

void Execution::Retire(RunningCore& core)
{
    core.raw.threads.reset();  // that a fault has stopped
    if (!core.kernel.output.empty()) {
        output_[core.number()] = std::move(core.kernel.output);
    }
    blockLocals_.Forget(core.number());
    live_.erase(std::find(live_.begin(), live_.end(), &core));
    Machine::Get().GiveBack(&core);
    for (RunningCore* other : live_) {
        if (other->task.state == State::Polling) {
            other->task.ticks = 0;  // it waited for a core that did get on
        }
    }
}

void Execution::EndRound()
{
    signals_.Deliver();
    idlePolls_ = 0;
    bool goesOn = false;
    for (RunningCore* core : live_) {
        if (core->task.state == State::Waiting && !lostCore_ && signals_.Answer(*core->task.rendezvous)) {
            core->task.state = State::Ready;
            core->task.ticks = 0;
        }
        goesOn |= core->task.state != State::Waiting;
    }
    for (size_t index = 0; !goesOn && !lostCore_ && index < live_.size(); ++index) {
        if (CoreTask& task = live_[index]->task; task.rendezvous->mayGoUnanswered) {
            task.state = State::Ready;
            goesOn = true;
        }
    }
    if (!goesOn || timedOut_) {
        EndLaunch();
    }
    for (const auto& observer : observers_) {
        observer->OnCoresMet(*this);
    }
}

void Execution::EndLaunch()
{
    if (!lostCore_ && live_.empty()) {
        signals_.ReportFlagsLeftSet(*this);
    } else if (!lostCore_) {
        for (const RunningCore* core : live_) {
            Add(core->number(), {&rules::kDeadlock, core->kernel.lastCall, signals_.ExplainDeadlock(*core, live_)});
        }
        failed_ = true;
    }
    while (!live_.empty()) {
        RunningCore& core = *live_.front();
        core.Retire();
        Retire(core);
    }
    over_ = true;
}

void Execution::Tick()
{
    const Locked locked(monitor_);
    for (RunningCore* core : live_) {
        if (core->task.state != State::Running && core->task.state != State::Polling) {
            continue;
        }
        const bool tooLong = ++core->task.ticks > settings_.tickLimit;
        const bool taskTimedOut = ++core->task.totalTicks > chip().taskTimeoutSeconds * kTicksPerSecond;
        if (settings_.tickLimit != 0 && (tooLong || (taskTimedOut && core->task.ticks < kTicksPerSecond))) {
            core->task.overdue = true;
        }
        if (core->task.overdue && core->task.state == State::Running) {
            pthread_kill(core->task.thread, SIGURG);
        }
    }
}

std::string Execution::DescribeTimeLimit(const CoreTask& task) const
{
    return task.ticks > settings_.tickLimit ? Format("%g s", static_cast<double>(settings_.tickLimit) / kTicksPerSecond)
                                            : Format("the device's task timeout of %u s", chip().taskTimeoutSeconds);
}

// Observers call this from EndRound, with the monitor held.
void Execution::Add(uint32_t number, Finding finding)
{
    log_.Add(number, kFirstLaunchFinding + launchFindings_++, std::move(finding));
}

void Execution::Add(uint32_t number, uint64_t order, Finding finding)
{
    const Locked locked(monitor_);
    for (const RunningCore* core : live_) {
        if (core->number() == number && core->raw.threads != nullptr) {
            core->raw.threads->NameThreadIn(finding);
        }
    }
    log_.Add(number, order, std::move(finding));
}

void Execution::Fail()
{
    const Locked locked(monitor_);
    failed_ = true;
}

void Execution::Send(Sending sending)
{
    const Locked locked(monitor_);
    signals_.Send(std::move(sending));
}

}  // namespace opsim
