// All the state of a core during a launch. Only sim/core and the copy family see it.
#pragma once

#include <pthread.h>

#include <atomic>

#include "basic_api/pipe.h"
#include "core/chip.h"
#include "core/core.h"
#include "core/fiber.h"
#include "core/observer.h"

namespace opsim {

class Execution;

constexpr uint32_t kEventIds = 8;
constexpr uint32_t kCrossCoreFlags = 16;

// A wait for signals from other cores.
struct Rendezvous {
    uint64_t channel;
    uint32_t signals;  // how many it takes
    bool consumes;     // one signal, so that it releases no other wait
    const char* name;  // "SyncAll"
};

// The flags from one pipe to another.
struct FlagBank {
    uint8_t raised;  // by SetFlag, a bit for each id
    uint64_t taken;  // by AllocEventID or by a queue
    CallSite raisedAt[kEventIds];
};

// What the queues know of a buffer, and observers need not.
struct Booking {
    uint32_t generation = 0;
    uint64_t queuedAs = 0;  // orders the buffers of a queue
    int32_t userTag = 0;
    AscendC::HardEvent pendingEvent = AscendC::HardEvent::MAX;
    uint8_t eventId = 0;
};

// The element of global memory that the kernel was last given a reference to.
struct LentElement {
    Element element;
    CallSite at;
    uint64_t before;
};

// The state that the Ascend C library keeps for a kernel. Each core starts with a fresh one.
struct KernelState {
    AscendC::TPipe* pipe = nullptr;
    CallSite pipeCreatedAt;
    CallSite principal;  // of the OnBehalfOf that is alive, if one is
    Arena arena;
    uint32_t slotsInUse = 0;
    uint32_t generations = 0;
    uint64_t enqueues = 0;
    int32_t looseUserTag = 0;  // of tensors that belong to no buffer
    uint8_t* systemWorkspace = nullptr;
    uint32_t hardwareMeetings = 0;
    uint32_t softwareMeetings = 0;
    uint32_t crossCoreSets[kCrossCoreFlags] = {};
    uint32_t crossCoreWaits[kCrossCoreFlags] = {};
    int64_t pollingClockSince = 0;  // in nanoseconds; 0 after an instruction
    uint64_t lastGlobalRead = 0;
    uint32_t sameGlobalReads = 0;
    bool hasAtomicTurn = false;
    std::optional<LentElement> lent;
    std::vector<uint8_t*> parameterBlock;  // made when get_para_base first asks
};

class RunningCore final : public Core {
public:
    enum class State : uint8_t {
        Ready,
        Running,
        AwaitsTurn,  // for atomic writes
        Polling,     // gave way in a loop that only another core can end
        Waiting,     // at a rendezvous
        Ended,
    };

    explicit RunningCore(const Chip& chip);
    // Null on a thread that is not running a kernel.
    static RunningCore* OnThisThread();
    static RunningCore& Current();

    // For the scheduler. Resume returns the state that the core has entered.
    void Start(Execution& execution, uint32_t block);
    State Resume();
    void Retire();

    // For the kernel's calls.
    CallSite Blamed(CallSite at) const { return kernel.principal.returnAddress != nullptr ? kernel.principal : at; }
    uint64_t Issue(const Instruction& instruction);
    void Announce(SyncEvent event);
    void AnnounceBuffer(uint16_t index);
    void AnnounceExposure(Space space, Range range);
    void Report(Finding finding);
    // Reports, then stops the core unless the rule or OPSMATH_SIM_ON_ERROR lets it go on.
    void Fault(const Rule& rule, CallSite at, const char* format, ...) __attribute__((format(printf, 4, 5)));
    // As Fault, about a buffer. The other line is the one that left it in its state.
    void BufferFault(const Rule& rule, CallSite at, uint16_t buffer, const char* what);
    void StopIfDue();
    // After a fault beyond which the kernel cannot go.
    [[noreturn]] void Halt();
    // From a signal handler.
    [[noreturn]] void Interrupt(int signal);
    void Signal(uint64_t channel);
    void Await(const Rendezvous& wait);
    void GiveWay();
    void Print(const std::string& text);

    const Chip& chip() const { return *chip_; }
    uint8_t* ub() const { return ub_; }
    bool rehearses() const { return rehearses_; }
    std::vector<Buffer>& MutableBuffers() { return buffers_; }
    FlagBank& FlagsOf(Pipe from, Pipe to) { return flags_[static_cast<int>(from)][static_cast<int>(to)]; }

    KernelState kernel;
    std::vector<Booking> bookings;  // parallel to buffers()
    CallSite lastCall;
    alignas(16) uint8_t spareElement[256];  // what a reference to an element out of bounds refers to

    // Guarded by the execution's mutex.
    State state = State::Ended;
    Rendezvous rendezvous = {};
    pthread_t thread = {};
    uint64_t pollOrder = 0;
    uint32_t totalTicks = 0;
    // Shared with the watchdog.
    std::atomic<uint32_t> ticks{0};
    std::atomic<bool> overdue{false};

    bool completed = false;
    std::string output;

private:
    static void Main();
    void Suspend(State next);
    void ReportInterruption();
    bool Admit();
    uint64_t ExecuteWithinBuffers(const Instruction& instruction);

    Execution* execution_ = nullptr;
    const Chip* chip_ = nullptr;
    GuardedMemory ubMemory_;
    Fiber fiber_;
    State next_ = State::Ended;
    int interruptedBy_ = 0;
    bool rehearses_ = false;
    bool faulted_ = false;  // during the current instruction
    uint32_t findings_ = 0;
    Footprint footprint_;
    FlagBank flags_[kPipeCount][kPipeCount] = {};
    std::vector<std::unique_ptr<CoreObserver>> observers_;
};

// If the kernel has changed the element that it was lent, shows that to the checks as a store.
void TakeBackElement(RunningCore& core);

// The checks at the end of a kernel.
void ReportLeakedTensors(RunningCore& core);
void ReportRaisedFlags(RunningCore& core);

// The pipes of a vector core have a Pipe; the others have none.
std::optional<Pipe> PipeOf(pipe_t pipe);

// Waits for the flag that the buffer's last EnQue or FreeTensor set, unless that has been done.
void AwaitBufferFlag(RunningCore& core, uint16_t index, CallSite at);

}  // namespace opsim
