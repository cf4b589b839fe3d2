// The control registers of one vector core.
#pragma once

#include <cstdint>

#include "opsim/instruction.h"

namespace opsim {

struct Registers {
    bool counterMask = false;  // SetMaskCount: maskLow is a number of elements
    uint64_t maskLow = UINT64_MAX;
    uint64_t maskHigh = UINT64_MAX;
    uint64_t compareMask[2] = {};
    uint64_t deqScale = 0;
    uint64_t padValue = 0;
    bool padValueIsSet = false;
    uint64_t reduceResult[2] = {};  // what the last reduction left for the scalar unit
    uint64_t gatheredCount = 0;     // elements kept by the last GatherMask
    uint16_t mergedCounts[4] = {};  // elements taken from each list by the last MrgSort
    AtomicMode atomicMode = AtomicMode::None;
    DType atomicType = DType::Float;
    bool saturate = false;      // overflow gives the largest finite value, not infinity
    bool saturateCasts = true;  // to integers
    Address deqTable;
};

}  // namespace opsim
