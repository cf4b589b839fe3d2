// Matmul: integer helpers that are not in the manual, but that operators get from its header.
#pragma once

#include <cstdint>

namespace AscendC {

template <typename T>
constexpr T CeilNoLog(T value, T divisor)
{
    return divisor == 0 ? 0 : (value + divisor - 1) / divisor;
}

template <typename T>
constexpr T Ceil(T value, T divisor)
{
    return CeilNoLog(value, divisor);
}

template <typename T>
constexpr T CeilT(T value, T divisor)
{
    return CeilNoLog(value, divisor);
}

template <typename T>
constexpr T Align(T value, T unit)
{
    return CeilNoLog(value, unit) * unit;
}

template <typename T>
constexpr T CeilAlign(T value, T unit)
{
    return Align(value, unit);
}

template <typename T>
constexpr T CeilAlignT(T value, T unit)
{
    return Align(value, unit);
}

// In CANN too these cut their arguments to 16 bits.
constexpr uint16_t CeilDiv(uint16_t value, uint16_t divisor) { return CeilNoLog(value, divisor); }
constexpr uint16_t CeilAlign(uint16_t value, uint16_t unit) { return Align(value, unit); }

}  // namespace AscendC
