// What the formulas of the high-level math API are made of. Every operation in them rounds, as an instruction does, so
// the order of their terms matters.
#pragma once

#include <math.h>

#include "instructions/estimates.h"
#include "instructions/lanewise.h"

namespace opsim::formula {

// Rounds each step of a formula that stays in the tensors' type. The others widen half to float, and round once.
struct Precision {
    float operator()(float x) const
    {
        if (!isHalf) {
            return x;
        }
        constexpr float kLargest = 65504;
        const float magnitude = fabsf(x);
        // Adding 2^13 times the leading bit leaves room for just ten bits of fraction.
        const float leadingBit = BitCast<float>(BitCast<uint32_t>(x) & SingleFormat::kInfinity);
        const float shift = std::clamp(leadingBit, 0x1p-14F, 0x1p15F) * 0x1p13F;
        const float rounded = magnitude + shift - shift;
        if (saturates && x != x) {
            return 0;
        }
        return copysignf(rounded > kLargest ? (saturates ? kLargest : INFINITY) : rounded, x);
    }

    bool isHalf = false;
    bool saturates = false;
};

inline float Clamped(float x, float bound) { return Larger(Smaller(x, bound), -bound); }

// A cast to a whole number gives no -0.
inline float Truncated(float x) { return truncf(x) + 0; }

}  // namespace opsim::formula
