// Integer division and alignment for tiling. Dividing by zero gives the dividend; aligning to zero gives zero.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace Ops::Base {

template <typename T>
std::enable_if_t<std::is_integral_v<T>, T> FloorDiv(T dividend, T divisor)
{
    return divisor == 0 ? dividend : dividend / divisor;
}

template <typename T>
std::enable_if_t<std::is_integral_v<T>, T> CeilDiv(T dividend, T divisor)
{
    if (divisor == 0) {
        return dividend;
    }
    const bool roundedDown = dividend % divisor != 0 && (dividend > 0) == (divisor > 0);
    return dividend / divisor + roundedDown;
}

template <typename T>
std::enable_if_t<std::is_integral_v<T>, T> FloorAlign(T value, T unit)
{
    return FloorDiv(value, unit) * unit;
}

// The largest T if the result does not fit.
template <typename T>
std::enable_if_t<std::is_integral_v<T>, T> CeilAlign(T value, T unit)
{
    T aligned = 0;
    return __builtin_mul_overflow(CeilDiv(value, unit), unit, &aligned) ? std::numeric_limits<T>::max() : aligned;
}

template <typename T>
std::enable_if_t<std::is_floating_point_v<T>, bool> IsFloatEqual(T left, T right)
{
    return left == right || std::fabs(left - right) <= std::numeric_limits<T>::epsilon();
}

// The largest power of two that is at most `value`; 1 for 0.
inline uint64_t LastPow2(uint64_t value) { return uint64_t{1} << (63 - __builtin_clzll(value | 1)); }

struct SplitResult {
    int32_t splitCount = 0;
    int64_t splitFactor = 0;  // the length of each piece but the last
    int64_t splitTailFactor = 0;
};

// Into at most `parts` pieces. False unless both numbers are positive.
inline bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& result)
{
    if (length > 0 && parts > 0) {
        const int64_t piece = CeilDiv<int64_t>(length, parts), whole = (length - 1) / piece;
        result = {static_cast<int32_t>(whole + 1), piece, length - whole * piece};
    }
    return length > 0 && parts > 0;
}

// Into pieces of `piece` elements. A single piece counts as the tail, and leaves splitFactor 0.
inline bool SplitIntoEqualByFactor(int64_t length, int32_t piece, SplitResult& result)
{
    if (length > 0 && piece > 0) {
        const int64_t whole = (length - 1) / piece;
        result = {static_cast<int32_t>(whole + 1), whole ? piece : 0, length - whole * piece};
    }
    return length > 0 && piece > 0;
}

}  // namespace Ops::Base
