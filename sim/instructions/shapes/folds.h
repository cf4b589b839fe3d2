// The arithmetic of reductions: the order in which the hardware combines elements, and its rounding at each step.
#pragma once

#include <cstddef>

#include "core/core.h"

namespace opsim {

enum class Fold : uint8_t { Sum, Max, Min, Product };

// Elements are held as float, which represents every half and uint8_t exactly.
class Folder {
public:
    Folder(Fold fold, DType dtype, const Core& core);

    void Load(const uint8_t* from, float* to, size_t count) const;
    void Store(uint8_t* to, float value) const;
    uint64_t Bits(float value) const;

    // Stands in for a lane that the mask leaves out.
    float Identity() const;
    // To the element type, obeying the saturation mode.
    float Round(float value) const;
    // Combines neighbours, level by level. Sums and products overwrite `values`.
    float Tree(float* values, size_t count) const;
    // Where the largest or smallest value first stands; a NaN beats every number.
    size_t FindExtreme(const float* values, size_t count) const;

private:
    Fold fold_;
    DType dtype_;
    bool saturate_;
};

}  // namespace opsim
