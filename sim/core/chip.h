// The simulated chip. The table is generated from sim/chips/*.yaml.
#pragma once

#include <cstdint>

namespace opsim {

struct Chip {
    const char* name;  // "Ascend910B3"
    const char* soc;   // "ascend910b"
    uint32_t vectorCores;
    uint32_t cubeCores;
    uint32_t clockMhz;
    uint32_t systemCounterMhz;
    uint32_t ubBytes;
    uint32_t ubBytesReported;  // what GetCoreMemSize tells tiling
    uint64_t l2Bytes;
    uint64_t hbmBytes;
    uint64_t systemWorkspaceBytes;
    uint32_t taskTimeoutSeconds;
};

// The chip that OPSMATH_SIM_CHIP names now, or the default; null, with the error recorded, for an unknown name.
const Chip* FindChip();

// As FindChip, for use once aclInit or a launch has accepted the name.
const Chip& CurrentChip();

}  // namespace opsim
