// A core during a launch: its parts, and the calls that need several of them. Only sim/core and the instructions that
// drive the core itself see it.
#pragma once

#include "core/audience.h"
#include "core/core.h"
#include "core/core_task.h"
#include "core/current_core.h"
#include "core/element_runs.h"
#include "core/events.h"
#include "core/queues.h"
#include "core/raw_accesses.h"
#include "core/vector_functions.h"

namespace opsim {

class Execution;

// The rest of what the Ascend C library keeps for a kernel. Each core starts with a fresh one.
struct KernelState {
    CallSite principal;  // of the OnBehalfOf that is alive, if one is
    CallSite lastCall;
    int64_t pollingClockSince = 0;  // in nanoseconds; 0 after an instruction
    uint8_t* systemWorkspace = nullptr;
    std::vector<uint8_t*> parameterBlock;  // made when get_para_base first asks
    bool hasClearedUb = false;             // for the raw accesses of a rehearsal
    std::string output;
};

class RunningCore final : public Core {
public:
    RunningCore();

    static RunningCore& Current()
    {
        RunningCore* core = CoreOnThisThread();
        return core != nullptr ? *core : AbortOutsideLaunch();
    }

    // For the scheduler. Resume returns the state that the core has entered.
    void Start(Execution& execution, uint32_t number);
    CoreTask::State Resume();
    void Retire();

    // For the kernel's calls.
    CallSite Blamed(CallSite at) const { return kernel.principal.returnAddress != nullptr ? kernel.principal : at; }
    uint64_t Issue(const Instruction& instruction);
    // For the accesses that a vector function has made, which must not settle the core.
    void IssueLate(const Instruction& instruction) { Run(instruction); }
    // For GetValue and SetValue of a whole, aligned element. Null unless the access belongs to a run, and needs no
    // Issue.
    uint8_t* QuietElement(const Operation& operation, const Address& tensor, uint64_t address, DType dtype, CallSite at)
    {
        ElementRun* run = runs_.Find(operation, at, tensor, dtype);
        return run != nullptr ? run->Take(address) : nullptr;
    }
    // What Issue would have done besides.
    void AfterQuietElement(AccessKind kind, Space space, uint64_t address, CallSite at)
    {
        kernel.lastCall = at;
        if (space == Space::Global && kind != AccessKind::Read) {
            task.NoteGlobalWrite();
        } else if (space == Space::Global && task.IsPolling(address)) {
            GiveWay();
        }
        StopIfDue();
    }
    // As Issue, for those of them that do not. May start a run, unless the dtype is undefined.
    void IssueElement(const Instruction& instruction);
    // Shows the observers whatever is still owed to them. Precedes every other event, and every change to a buffer.
    void Settle()
    {
        if (!IsSettled()) {
            SettleNow();
        }
    }
    void Announce(SyncEvent event)
    {
        Settle();
        kernel.lastCall = event.at = Blamed(event.at);
        audience_.Show(event);
        StopIfDue();
    }
    // For a queue's call, which has settled already.
    void AnnounceFlag(SyncEvent::Kind kind, uint16_t buffer, const Booking& booking, CallSite at)
    {
        audience_.ShowFlag({kind, Blamed(at), booking.flagFrom, booking.flagTo, this->kind().eventIds + buffer});
        StopIfDue();
    }
    void AnnounceBuffer(uint16_t index);
    void Report(Finding finding);
    // Reports, then stops the core unless the rule or OPSMATH_SIM_ON_ERROR lets it go on.
    void Fault(const Rule& rule, CallSite at, const char* format, ...) __attribute__((format(printf, 4, 5), cold));
    // As Fault, about a buffer. The other line is the one that left it in its state.
    void BufferFault(const Rule& rule, CallSite at, uint16_t buffer, const char* what) __attribute__((cold));
    void StopIfDue()
    {
        if (mustStop_) {
            task.Abandon();
        }
        if (task.overdue.load(std::memory_order_relaxed)) {
            task.Interrupt(SIGURG);
        }
    }
    // After a fault beyond which the kernel cannot go.
    [[noreturn]] void Halt();
    void GiveWay();
    void Print(const std::string& text);

    Execution& execution() const { return *execution_; }
    bool rehearses() const { return rehearses_; }
    LocalMemories& memories() { return memories_; }

    KernelState kernel;
    Queues queues;
    CoreTask task;
    Events events;
    RawAccesses raw{*this};
    std::unique_ptr<VectorFunctions> vectorFunctions;  // made by the first that runs on this core
    bool inVectorFunction = false;
    alignas(16) uint8_t spareElement[256];  // what a reference to an element out of bounds refers to

private:
    [[noreturn]] static RunningCore& AbortOutsideLaunch();
    static void Main();
    void ReportInterruption();
    bool IsSettled() const { return runs_.empty() && raw.IsSettled() && !inVectorFunction; }
    void SettleNow();
    uint64_t SettleAndRun(const Instruction& instruction);
    void ShowRuns();
    uint64_t Run(const Instruction& instruction);
    bool Route(const Instruction& instruction);
    bool PassOver(const Instruction& instruction) __attribute__((cold));
    void AwaitTurn();
    uint64_t ExecuteWithinBuffers(const Instruction& instruction) __attribute__((cold));

    Execution* execution_ = nullptr;
    bool rehearses_ = false;
    bool fitsMemories_ = false;  // the current instruction's local ranges do
    bool faulted_ = false;       // during the current instruction
    uint32_t findings_ = 0;
    Footprint footprint_;
    Audience audience_;
    ElementRuns runs_;
};

// The checks at the end of a kernel.
void ReportLeakedTensors(RunningCore& core);
void ReportRaisedFlags(RunningCore& core);

// Waits for the flag that the buffer's last EnQue or FreeTensor set, unless that has been done.
void AwaitBufferFlag(RunningCore& core, uint16_t index, CallSite at);

}  // namespace opsim
