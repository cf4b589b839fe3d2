// What all launches share: helper threads, idle cores, the watchdog and the signal handlers.
#pragma once

#include <cstdint>
#include <vector>

#include "core/monitor.h"

namespace opsim {

class Execution;
class RunningCore;

class Machine {
public:
    static Machine& Get();

    // The watchdog ticks an execution between these two. Leave waits for its helpers to leave too.
    void Enter(Execution& execution);
    void Leave(Execution& execution);
    // Up to `count` threads call its Work, as they become free.
    void Invite(Execution& execution, uint32_t count);

    RunningCore* TakeCore();
    void GiveBack(RunningCore* core);

private:
    struct Job {
        Execution* execution;
        uint32_t invitations;
        uint32_t helpers;
    };

    static void* Help(void* machine);
    static void* Watch(void* machine);
    Job& JobOf(const Execution& execution);

    Monitor jobMonitor_;
    std::vector<Job> jobs_;
    uint32_t threads_ = 0;
    bool isWatched_ = false;

    Monitor coreMonitor_;
    std::vector<RunningCore*> idleCores_;
};

// From then on, a crash in a kernel on this thread ends only its core, and SIGURG ends a core that is overdue.
void PrepareThreadForSignals();

// Runs an operator's host code, and returns 0 or the signal of its crash. As with CANN, a crash ends the program
// instead, unless that has called opsim_contain_host_crashes; its last words then name the function and the operator.
int RunHostCode(void (*code)(void*), void* argument, const char* function, const char* type);
const char* NameOfCrash(int signal);

}  // namespace opsim
