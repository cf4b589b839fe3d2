// What the fixpipe does to each sum on its way out: ReLU, then a cast or a quantisation.
#pragma once

#include "core/registers.h"
#include "cube/mmad_params.h"

namespace opsim::cube {

struct QuantFacts {
    enum class Scales : uint8_t { None, One, PerColumn };

    bool Converts(DType from, DType to) const;

    QuantMode_t mode;
    const char* name;
    DType source;  // Undefined for both: it keeps the type
    DType result;  // Int8 stands for uint8_t too
    Scales scales;
};

// Null for a mode that the chip lacks.
const QuantFacts* QuantFactsOf(QuantMode_t mode);

// Infinities, NaNs and subnormals are not.
bool IsValidScale(uint64_t scale);

struct Conversion {
    const QuantFacts& quant;
    DType source;
    bool hasRelu;
    const Registers& registers;
    const uint64_t* scales;  // for each of the columns, where the mode has any
    uint32_t columns;
};

// Replaces whole rows of sums by their results, which lie without gaps.
void Convert(const Conversion& conversion, uint32_t* sums, uint32_t rows);

}  // namespace opsim::cube
