// What the checks share: their order, how they register, and how a finding names its bytes.
#pragma once

#include "checks/ranges.h"
#include "core/core.h"
#include "core/observer.h"
#include "core/text.h"

namespace opsim {

// One mistake often breaks several rules; the most basic comes first.
enum Rank : int {
    kOperandsRank = 10,
    kLightTraceRank,  // the trace of a large call, which does without the later checks
    kOverlapRank,
    kPipeRacesRank,
    kCoreRacesRank,
    kUninitializedRank,
    kRegistersRank,
};

template <typename Check>
std::unique_ptr<LaunchObserver> WatchLaunch(const Launch& launch, const Chip& chip)
{
    return std::unique_ptr<LaunchObserver>(new Check(launch, chip));
}

// Keeps a check's reporting out of the code that runs for every instruction.
#define OPSIM_RARELY __attribute__((noinline, cold))

// Judges each instruction by itself, and its operands wherever in their tensors they lie.
class InstructionCheck : public CoreObserver {
public:
    void OnSync(const SyncEvent&) final {}
    bool WatchesFlags() const final { return false; }
    Range QuietAround(const Footprint&, Range window) const override { return window; }
};

// For a check that needs nothing from other cores.
template <typename Check>
std::unique_ptr<LaunchObserver> WatchEachCore(const Launch&, const Chip&)
{
    struct EachCore : LaunchObserver {
        std::unique_ptr<CoreObserver> Watch(Core& core) override
        {
            return std::unique_ptr<CoreObserver>(new Check(core));
        }
    };
    return std::unique_ptr<LaunchObserver>(new EachCore);
}

inline Space SpaceOf(const Access& access) { return access.operand.address.space; }

// The part of each region that a kernel has any business writing, which is all that can race or be undefined.
class WritableMemory {
public:
    explicit WritableMemory(const Launch& launch);
    Range Of(const Address& address) const { return address.owner < parts_.size() ? parts_[address.owner] : Range{}; }

private:
    std::vector<Range> parts_;
};

// A finding about bytes of an operand, which it counts from the start of their buffer or region.
Finding AboutOperand(const Core& core, const Rule& rule, CallSite at, std::string what, const Address& address,
                     Range bytes, std::optional<CallSite> other = {});

// A finding about bytes of global memory, under the name of the output or workspace that holds them.
Finding AboutGlobal(const Launch& launch, const Rule& rule, CallSite at, std::string what, Range bytes, CallSite other);

}  // namespace opsim
