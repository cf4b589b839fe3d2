// Stopping a debugger at the cause of a failure. scripts/opsmath/debugger/ has gdb's side of this.
#pragma once

#include <string>
#include <vector>

#include "core/finding.h"
#include "core/observer.h"

namespace opsim {

// Of an observer that may stop the debugger: before all others, so that they show the state before the instruction.
constexpr int kStoppingRank = -2;

// Whether OPSMATH_SIM_DEBUG is set.
bool IsDebugged();

// Does nothing that a signal handler may not.
void StopInDebugger(const char* why);

// From the core that found it. Stops if the finding's line is being run, once in a process for each rule and line.
void StopAtFinding(const std::string& core, const Finding& finding);

// Many findings, such as a race between cores, come only when their line has long been left. To stop there, the launch
// is run again from the memory that it began with.
class Revisits {
public:
    // Runs the cores once more, with this observer before the usual ones.
    using Rerun = void (*)(const Launch&, std::unique_ptr<LaunchObserver>);

    // Before the launch.
    explicit Revisits(const Launch& launch);
    // After it. Passes over a finding at which the debugger has stopped already.
    void StopAt(uint32_t number, const Finding& finding, Rerun rerun) const;

private:
    void RestoreMemory() const;

    const Launch& launch_;
    std::vector<std::string> memory_;  // by region
};

}  // namespace opsim

extern "C" void opsim_stop(const char* why);
// The launch after this call stops at its first Ascend C call.
extern "C" void opsim_stop_at_next_launch(const char* why);
