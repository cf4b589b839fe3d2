// Reciprocal and Rsqrt are estimates: the function's value in the middle of one of 256 intervals, to eight fraction
// bits. That reproduces every sample in the manual, which says only that they miss the usual tolerances.
#pragma once

#include "opsim/float16.h"

namespace opsim {

inline double MiddleOfInterval(float x, int fractionBits)
{
    const uint64_t half = uint64_t{1} << (51 - fractionBits);
    return x == 0 || !__builtin_isfinite(x) ? x : BitCast<double>((BitCast<uint64_t>(double{x}) & (0 - half)) | half);
}

inline float ToEightFractionBits(double x)
{
    constexpr uint64_t kLastPlace = uint64_t{1} << 44;
    return static_cast<float>(
        BitCast<double>((BitCast<uint64_t>(x) + (x == x ? kLastPlace / 2 : 0)) & (0 - kLastPlace)));
}

inline float ReciprocalEstimate(float x) { return ToEightFractionBits(1 / MiddleOfInterval(x, 8)); }
inline float RsqrtEstimate(float x) { return ToEightFractionBits(1 / __builtin_sqrt(MiddleOfInterval(x, 7))); }

}  // namespace opsim
