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

}  // namespace Ops::Base
