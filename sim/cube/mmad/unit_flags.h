// The flag on each fractal of the L0C by which the cube and the fixpipe take turns without events.
#pragma once

#include <vector>

#include "core/running_core.h"
#include "cube/fractal.h"

namespace opsim::cube {

constexpr bool UsesUnitFlags(uint8_t unitFlag) { return unitFlag == kKeepsUnitFlag || unitFlag == kFlipsUnitFlag; }

// States the limit on the parameter, and hands it to the observers.
bool DescribeUnitFlag(uint8_t unitFlag, Footprint& footprint);

// Instructions run in program order, so a wait that is not over at once never ends.
class UnitFlags {
public:
    struct Use {
        const char* call;
        CallSite at;
        Address address;
        uint8_t unitFlag;
    };

    // Ranges are bytes of the L0C.
    void BeforeWriting(RunningCore& core, const Use& use, Range range);
    void AfterWriting(RunningCore& core, const Use& use, Range range);
    // False after a finding.
    bool BeforeReading(RunningCore& core, const Use& use, Range range);
    void ClearAll() { flags_.clear(); }
    void ReportLeftSet(Core& core) const;

private:
    struct Flag {
        bool isSet = false;
        uint32_t event = 0;  // that the Mmad which set it announced
        CallSite setAt;
    };

    // The numbers of the fractals.
    Range Reach(const Core& core, Range bytes);

    std::vector<Flag> flags_;
};

}  // namespace opsim::cube
