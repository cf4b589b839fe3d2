#include "core/machine.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <ctime>
#include <utility>

#include "core/debugger.h"
#include "core/execution.h"

namespace opsim {
namespace {

constexpr size_t kMaxIdleCores = 64;
constexpr size_t kSignalStackBytes = 256 * 1024;

struct sigaction previousActions[NSIG];

std::atomic<bool> containsHostCrashes{false};

struct HostCode {
    const char* function;
    const char* type;
    sigjmp_buf* exit;  // null if a crash ends the program
};
thread_local const HostCode* runningHostCode = nullptr;

// Allocates nothing, since the heap may be what is broken.
void SayWhatCrashed(const HostCode& code, int signal)
{
    const char* name = signal == SIGABRT                       ? "Aborted"
                       : signal == SIGFPE                      ? "Integer division by zero"
                       : signal == SIGSEGV || signal == SIGBUS ? "Invalid memory access"
                                                               : "Illegal instruction";
    for (const char* text : {"opsmath: the ", code.function, " of ", code.type, " crashed (", name, ")\n"}) {
        [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text, strlen(text));
    }
}

bool StartThread(const char* name, void* (*body)(void*), void* argument)
{
    pthread_t thread;
    if (pthread_create(&thread, nullptr, body, argument) != 0) {
        return false;
    }
    pthread_setname_np(thread, name);
    pthread_detach(thread);
    return true;
}

// The kernel's own code holds no lock, so it can be left at any instruction.
bool InterruptedKernelCode(const RunningCore& core, const ucontext_t& context)
{
#ifdef __aarch64__
    const auto counter = context.uc_mcontext.pc;
#else
    const auto counter = context.uc_mcontext.gregs[REG_RIP];
#endif
    Dl_info interrupted;
    Dl_info kernel;
    const auto entry = core.IsCube() ? core.launch().cubeEntry : core.launch().entry;
    return dladdr(reinterpret_cast<void*>(counter), &interrupted) != 0 &&
           dladdr(reinterpret_cast<void*>(entry), &kernel) != 0 && interrupted.dli_fbase == kernel.dli_fbase;
}

void HandleSignal(int signal, siginfo_t* info, void* context)
{
    RunningCore* core = CoreOnThisThread();
    if (core != nullptr && signal != SIGURG) {
        core->task.Interrupt(signal);
    }
    if (core != nullptr && core->task.overdue) {
        if (InterruptedKernelCode(*core, *static_cast<ucontext_t*>(context))) {
            core->task.Interrupt(signal);
        }
        return;
    }
    if (runningHostCode != nullptr && signal != SIGURG) {
        if (runningHostCode->exit != nullptr) {
            siglongjmp(*runningHostCode->exit, signal);
        }
        SayWhatCrashed(*std::exchange(runningHostCode, nullptr), signal);
    }
    const struct sigaction& previous = previousActions[signal];
    if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
        if (signal != SIGURG) {
            sigaction(signal, &previous, nullptr);
            raise(signal);
        }
    } else if ((previous.sa_flags & SA_SIGINFO) != 0) {
        previous.sa_sigaction(signal, info, context);
    } else {
        previous.sa_handler(signal);
    }
}

bool InstallHandlers()
{
    struct sigaction action = {};
    action.sa_sigaction = &HandleSignal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    for (const int signal : kCoreSignals) {
        sigaction(signal, &action, &previousActions[signal]);
    }
    return true;
}

// A kernel that overflows its stack leaves none for the handler.
class SignalStack {
public:
    SignalStack()
    {
        const stack_t own = {memory_.data(), 0, memory_.bytes()};
        sigaltstack(&own, &previous_);
    }
    ~SignalStack() { sigaltstack(&previous_, nullptr); }

private:
    GuardedMemory memory_{kSignalStackBytes};
    stack_t previous_ = {};
};

}  // namespace

void PrepareThreadForSignals()
{
    [[maybe_unused]] static const bool kInstalled = InstallHandlers();
    thread_local const SignalStack stack;
}

const char* NameOfCrash(int signal) { return signal == SIGFPE ? "Integer division by zero" : strsignal(signal); }

int RunHostCode(void (*code)(void*), void* argument, const char* function, const char* type)
{
    PrepareThreadForSignals();
    struct Restorer {
        const HostCode* const outer = runningHostCode;
        ~Restorer() { runningHostCode = outer; }
    } const restorer;
    sigjmp_buf exit;
    const HostCode running = {function, type, containsHostCrashes ? &exit : nullptr};
    const int signal = sigsetjmp(exit, 1);
    if (signal == 0) {
        runningHostCode = &running;
        code(argument);
    }
    return signal;
}

Machine& Machine::Get()
{
    // Never destroyed, since its threads outlive main. The child of a fork has none of them, and starts afresh.
    static Machine* machine = [] {
        pthread_atfork(nullptr, nullptr, [] { machine = new Machine; });
        return new Machine;
    }();
    return *machine;
}

Machine::Job& Machine::JobOf(const Execution& execution)
{
    return *std::find_if(jobs_.begin(), jobs_.end(), [&](const Job& job) { return job.execution == &execution; });
}

void Machine::Enter(Execution& execution)
{
    const Locked locked(jobMonitor_);
    jobs_.push_back({&execution, 0, 0});
    isWatched_ = isWatched_ || StartThread("opsim-watchdog", &Watch, this);
}

void Machine::Leave(Execution& execution)
{
    const Locked locked(jobMonitor_);
    JobOf(execution).invitations = 0;
    while (JobOf(execution).helpers > 0) {
        jobMonitor_.Wait();
    }
    jobs_.erase(jobs_.begin() + (&JobOf(execution) - jobs_.data()));
}

void Machine::Invite(Execution& execution, uint32_t count)
{
    const Locked locked(jobMonitor_);
    JobOf(execution).invitations = count;
    while (threads_ < count && StartThread("opsim-core", &Help, this)) {
        ++threads_;
    }
    jobMonitor_.NotifyAll();
}

void* Machine::Help(void* machine)
{
    Machine& self = *static_cast<Machine*>(machine);
    const Locked locked(self.jobMonitor_);
    while (true) {
        const auto job =
            std::find_if(self.jobs_.begin(), self.jobs_.end(), [](const Job& open) { return open.invitations > 0; });
        if (job == self.jobs_.end()) {
            self.jobMonitor_.Wait();
            continue;
        }
        Execution& execution = *job->execution;
        --job->invitations;
        ++job->helpers;
        self.jobMonitor_.Unlock();
        execution.Work();
        self.jobMonitor_.Lock();
        --self.JobOf(execution).helpers;
        self.jobMonitor_.NotifyAll();
    }
}

// Counting ticks, not reading a clock, leaves out the time that the process spends stopped in a debugger. But each step
// in one would still end a sleep, so there a tick also takes its share of processor time.
void* Machine::Watch(void* machine)
{
    Machine& self = *static_cast<Machine*>(machine);
    for (std::clock_t lastTick = std::clock();; lastTick = std::clock()) {
        do {
            usleep(1'000'000 / kTicksPerSecond);
        } while (IsDebugged() && std::clock() - lastTick < CLOCKS_PER_SEC / kTicksPerSecond / 2);
        const Locked locked(self.jobMonitor_);
        for (const Job& job : self.jobs_) {
            job.execution->Tick();
        }
    }
}

RunningCore* Machine::TakeCore()
{
    const Locked locked(coreMonitor_);
    if (idleCores_.empty()) {
        return new RunningCore;
    }
    RunningCore* core = idleCores_.back();
    idleCores_.pop_back();
    return core;
}

void Machine::GiveBack(RunningCore* core)
{
    const Locked locked(coreMonitor_);
    if (idleCores_.size() < kMaxIdleCores) {
        idleCores_.push_back(core);
    } else {
        delete core;
    }
}

}  // namespace opsim

extern "C" void opsim_contain_host_crashes(bool contain) { opsim::containsHostCrashes = contain; }
