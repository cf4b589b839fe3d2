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

// Those that are empty hold what an earlier kernel left.
struct MmadControls {
    bool usesHf32 = false;
    bool hf32TiesToZero = false;
    std::optional<uint64_t> scale;
    std::optional<Operand> scaleTable;
    std::optional<NdMatrices> matrices;
};

// Reports it if not. A tensor without memory passes, being a finding of its own.
bool LiesIn(RunningCore& core, Space space, const Operand& operand, const char* role, const char* call, CallSite at);

}  // namespace opsim::cube
