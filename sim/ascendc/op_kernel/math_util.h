// Operator base library: integer helpers.
#pragma once

#include "kernel_operator.h"

namespace Ops::Base {

// Unsigned, like CANN's: they are meant for sizes.
template <typename T>
constexpr T CeilDiv(T dividend, T divisor)
{
    return static_cast<T>((static_cast<uint64_t>(dividend) + divisor - 1) / divisor);
}

template <typename T>
constexpr T CeilAlign(T value, T unit)
{
    return Base::CeilDiv(value, unit) * unit;
}

template <typename T>
constexpr T FloorDiv(T dividend, T divisor)
{
    return dividend / divisor;
}

template <typename T>
constexpr T FloorAlign(T value, T unit)
{
    return value - value % unit;
}

}  // namespace Ops::Base
