// The registers that steer Mmad and the copies out of the L0C, and what the calls of both share.
#pragma once

#include <optional>

#include "core/running_core.h"

namespace opsim::cube {

struct NdMatrices {
    uint16_t count = 1;
    uint16_t srcStride = 0;  // in fractals
    uint16_t dstStride = 0;  // in elements
};

struct MmadControls {
    std::optional<CallSite> hf32TurnedOnAt;  // while it is on
    bool hf32TiesToZero = false;
    // Until they are set, these hold what an earlier kernel left.
    std::optional<uint64_t> scale;
    std::optional<Operand> scaleTable;
    std::optional<NdMatrices> matrices;
};

// False after a finding. A tensor without memory passes, being a finding of its own.
bool RequireIn(RunningCore& core, Space space, const Operand& operand, const char* role, const char* call, CallSite at);

}  // namespace opsim::cube
