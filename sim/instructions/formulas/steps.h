// What the formulas of the high-level math API are made of. Every operation in them rounds, as an instruction does, so
// the order of their terms matters.
#pragma once

#include <math.h>

#include "instructions/estimates.h"
#include "instructions/lanewise.h"

namespace opsim::formula {

constexpr float kPi = 3.14159265358979F;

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

// The coefficients run from the highest power down.
template <size_t kTerms>
float Polynomial(float x, const float (&coefficients)[kTerms], Precision round = {})
{
    float sum = round(coefficients[0]);
    for (size_t i = 1; i < kTerms; ++i) {
        sum = round(round(sum * x) + round(coefficients[i]));
    }
    return sum;
}

inline float Clamped(float x, float bound) { return Larger(Smaller(x, bound), -bound); }

// A cast to a whole number gives no -0.
inline float Nearest(float x) { return rintf(x) + 0; }
inline float NearestAway(float x) { return roundf(x) + 0; }
inline float Truncated(float x) { return truncf(x) + 0; }

// (-1)^whole
inline float Alternating(float whole) { return 1 - 2 * (whole - 2 * floorf(whole / 2)); }

// The sign without a comparison. It falls short of 1 for the smallest x, and is NaN once the scaled x overflows.
inline float SignByDivision(float x, Precision round = {})
{
    const float scale = round.isHalf ? 0x1p15F : 0x1p62F;
    const float scaled = round(x * scale);
    return round(scaled / round(fabsf(scaled) + 1 / scale));
}

}  // namespace opsim::formula
