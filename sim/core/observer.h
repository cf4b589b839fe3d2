// The core executes and announces; checks and tracing observe.
#pragma once

#include <memory>
#include <vector>

#include "core/finding.h"
#include "core/launch.h"
#include "core/operation.h"

namespace opsim {

// One use of a flag, barrier or message between cores. Some cores send it, once each, and some receive it.
struct CoreSignal {
    uint64_t id;             // unique in the launch
    const char* call;        // by which this core sends or receives it: "CrossCoreSetFlag"
    uint32_t senders;        // how many
    uint32_t receivers;      // at most
    bool isMeeting = false;  // it follows the MeetCores event of the same call
    struct Flag {
        uint8_t id;
        uint8_t mode;
    };
    std::optional<Flag> flag = {};  // if it comes from CrossCoreSetFlag
};

// Queues announce the flags that they set and wait for, just as hand-written ones are.
struct SyncEvent {
    enum class Kind : uint8_t {
        SetFlag,     // fires when the earlier work of `from` is complete
        WaitFlag,    // `to` stalls until the oldest pending SetFlag of the same (from, to, id) fires
        Barrier,     // orders `from` against itself
        BarrierAll,  // orders every pipe against every other
        MeetCores,   // begins a SyncAll; includes BarrierAll. id 0: of all vector cores, 1: of all cores
        FlushCache,  // the scalar unit's cache lines in `lines` are written back and forgotten
        Send,        // the core's part of `signal` leaves when the earlier work of `from` is complete. Nothing stalls
        Receive,     // `to` stalls until every core that sends `signal` has done so. Announced when they all have
    };
    bool IsFlag() const { return kind == Kind::SetFlag || kind == Kind::WaitFlag; }

    Kind kind;
    CallSite at;
    Pipe from = Pipe::Scalar;
    Pipe to = Pipe::Scalar;
    uint32_t id = 0;  // a queue's flags have the ids after the chip's, one for each buffer
    Range lines = {};
    const CoreSignal* signal = nullptr;
};

// Called on one core's fiber only, in program order.
class CoreObserver {
public:
    virtual ~CoreObserver() = default;
    virtual void OnInstruction(const Instruction&, const Footprint&) = 0;  // before it executes
    virtual bool Watches(Unit) const { return true; }  // if not, OnInstruction is spared its instructions
    virtual void OnSync(const SyncEvent&) = 0;
    virtual bool WatchesFlags() const { return true; }   // if not, OnSync gets the other events only
    virtual void OnBufferCreated(uint16_t /*index*/) {}  // InitBuffer; contents are arbitrary, and an index may return
    virtual void OnBufferAllocated(uint16_t /*index*/) {}  // AllocTensor; only for Core::watcherOfAllocations
    // The core has just shown a scalar access, which gave no finding. Returns the part of `window`, around that
    // element, in which more of the same can give none either, whatever other elements the core reads and writes
    // meanwhile. Where all observers agree, the core shows those accesses late and together, as one instruction with
    // many ranges, but before any other event.
    virtual Range QuietAround(const Footprint&, Range /*window*/) const { return {}; }
    virtual void OnKernelEnd() {}  // not called on a core that a fault stopped
};

class LaunchReport {
public:
    virtual ~LaunchReport() = default;
    virtual void Add(uint32_t core, Finding finding) = 0;
};

// Lives for one launch, and outlives the observers that it hands out.
class LaunchObserver {
public:
    virtual ~LaunchObserver() = default;
    // Called as each core starts, possibly from several threads at once.
    virtual std::unique_ptr<CoreObserver> Watch(Core& core) = 0;
    // A round is over, as at the end of the launch. No core runs: each has ended, or waits for other cores. Whatever a
    // core receives was sent in an earlier round, and a Receive is the first event of its round. Rounds are many, so
    // this must cost no more than the round's work.
    virtual void OnCoresMet(LaunchReport&) {}
    virtual void OnLaunchEnd() {}  // every CoreObserver is gone; also after a fault
    // In a rehearsal no memory is touched, and scalar reads give 0.
    virtual bool Rehearses() const { return false; }
    virtual bool NeedsOneThread() const { return false; }
    // Whether the observers of later ranks sit the launch out, as they must a rehearsal.
    virtual bool IsLast() const { return Rehearses(); }
};

// Makes the observer of one launch, or null to sit it out.
using ObserverFactory = std::unique_ptr<LaunchObserver> (*)(const Launch&, const Chip&);

// Observers are called in the order of their rank, so that the most basic fault is the one reported.
struct ObserverRegistration {
    ObserverRegistration(int rank, ObserverFactory factory);
};

}  // namespace opsim
