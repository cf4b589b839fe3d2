// float16 and bfloat16 as op_api code knows them.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "opsim/float16.h"

namespace opsim::opdev {

template <typename T>
using IfNumber = std::enable_if_t<std::is_convertible_v<T, float>, int>;

template <typename Format, typename T>
constexpr uint16_t RoundedBits(T value)
{
    return Format::From(static_cast<std::conditional_t<std::is_arithmetic_v<T>, T, float>>(value));
}

}  // namespace opsim::opdev

namespace op {

struct fp16_t {
    constexpr fp16_t() = default;
    // As in CANN, construction from uint16_t takes the bits, and assignment from it the value.
    constexpr fp16_t(const uint16_t& bits) : val(bits) {}
    template <typename T, opsim::opdev::IfNumber<T> = 0>
    constexpr fp16_t(const T& number) : val(opsim::opdev::RoundedBits<opsim::HalfFormat>(number))
    {
    }
    template <typename T, opsim::opdev::IfNumber<T> = 0>
    constexpr fp16_t& operator=(const T& number)
    {
        val = opsim::opdev::RoundedBits<opsim::HalfFormat>(number);
        return *this;
    }

    constexpr operator float() const { return opsim::Half::FromBits(val); }
    int IsInf() const { return std::isinf(toFloat()) ? (toFloat() > 0 ? 1 : -1) : 0; }
    float toFloat() const { return *this; }
    double toDouble() const { return toFloat(); }

    uint16_t val = 0;
};

struct bfloat16 {
    struct from_bits_t {};
    static constexpr from_bits_t from_bits() { return {}; }

    constexpr bfloat16() = default;
    constexpr bfloat16(uint16_t bits, from_bits_t) : value(bits) {}
    template <typename T, opsim::opdev::IfNumber<T> = 0>
    constexpr bfloat16(const T& number) : value(opsim::opdev::RoundedBits<opsim::BFloat16Format>(number))
    {
    }

    constexpr operator float() const { return opsim::BFloat16::FromBits(value); }
    static constexpr bfloat16 round_to_bfloat16(float number) { return number; }
    static constexpr bfloat16 epsilon() { return {0x3C00, from_bits()}; }
    static constexpr bfloat16 highest() { return {0x7F7F, from_bits()}; }
    static constexpr bfloat16 lowest() { return {0xFF7F, from_bits()}; }
    static constexpr bfloat16 min_positive_normal() { return {0x0080, from_bits()}; }

    uint16_t value = 0;
};

// Two of a kind give that kind. Mixed operands and comparisons use the built-in operators on float.
template <typename T>
using IfFloat16 = std::enable_if_t<std::is_same_v<T, fp16_t> || std::is_same_v<T, bfloat16>, T>;

#define OPSIM_FLOAT16_OPERATOR(sign, assigning)                       \
    template <typename T>                                             \
    constexpr IfFloat16<T> operator sign(T left, T right)             \
    {                                                                 \
        return float{left} sign float{right};                         \
    }                                                                 \
    template <typename T>                                             \
    constexpr IfFloat16<T>& operator assigning(T & left, float right) \
    {                                                                 \
        return left = float{left} sign right;                         \
    }
OPSIM_FLOAT16_OPERATOR(+, +=)
OPSIM_FLOAT16_OPERATOR(-, -=)
OPSIM_FLOAT16_OPERATOR(*, *=)
OPSIM_FLOAT16_OPERATOR(/, /=)
#undef OPSIM_FLOAT16_OPERATOR

}  // namespace op

template <>
struct std::numeric_limits<op::fp16_t> : std::numeric_limits<float> {
    static constexpr int digits = 11;
    static constexpr op::fp16_t min() { return 0x1p-14F; }
    static constexpr op::fp16_t max() { return 65504.0F; }
    static constexpr op::fp16_t lowest() { return -65504.0F; }
    static constexpr op::fp16_t epsilon() { return 0x1p-10F; }
    static constexpr op::fp16_t denorm_min() { return 0x1p-24F; }
    static constexpr op::fp16_t infinity() { return numeric_limits<float>::infinity(); }
    static constexpr op::fp16_t quiet_NaN() { return numeric_limits<float>::quiet_NaN(); }
};

template <>
struct std::numeric_limits<op::bfloat16> : std::numeric_limits<float> {
    static constexpr int digits = 8;
    static constexpr op::bfloat16 min() { return op::bfloat16::min_positive_normal(); }
    static constexpr op::bfloat16 max() { return op::bfloat16::highest(); }
    static constexpr op::bfloat16 lowest() { return op::bfloat16::lowest(); }
    static constexpr op::bfloat16 epsilon() { return op::bfloat16::epsilon(); }
    static constexpr op::bfloat16 denorm_min() { return 0x1p-133F; }
    static constexpr op::bfloat16 infinity() { return numeric_limits<float>::infinity(); }
    static constexpr op::bfloat16 quiet_NaN() { return numeric_limits<float>::quiet_NaN(); }
};
