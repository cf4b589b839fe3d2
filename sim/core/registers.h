// The control registers of one vector core.
#pragma once

#include <cstdint>

#include "opsim/instruction.h"

namespace opsim {

// Who wrote the register of the padding value last.
enum class PadSource : uint8_t { Nobody, SetPadValue, Copy };

struct Registers {
    void SetMask(MaskBits bits)
    {
        maskLow = bits.low;
        maskHigh = bits.high;
        maskIsKnown = true;
    }

    // With copies of an element of 16 or 32 bits.
    void FillCompareMask(uint64_t element, uint32_t bits)
    {
        compareMask[0] = compareMask[1] = bits == 16 ? (element & UINT16_MAX) * 0x0001'0001'0001'0001U
                                                     : (element & UINT32_MAX) * 0x0000'0001'0000'0001U;
    }

    bool counterMask = false;  // SetMaskCount: maskLow is a number of elements
    bool maskIsKnown = true;   // false once a rehearsal has skipped an instruction that may set it
    uint64_t maskLow = UINT64_MAX;
    uint64_t maskHigh = UINT64_MAX;
    uint64_t compareMask[2] = {};
    uint64_t deqScale = 0;
    uint64_t padValue = 0;
    PadSource padSource = PadSource::Nobody;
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
