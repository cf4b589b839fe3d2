// The 16-bit floating-point types of host code. Arithmetic and comparison go through float.
#pragma once

#include <cmath>
#include <limits>

#include "opsim/float16.h"

namespace opsim {

// Derived has the bits, under the name that CANN gives them.
template <typename Derived>
struct HostFloat16 {
    Derived& operator+=(float other) { return Self() = static_cast<float>(Self()) + other; }
    Derived& operator-=(float other) { return Self() = static_cast<float>(Self()) - other; }
    Derived& operator*=(float other) { return Self() = static_cast<float>(Self()) * other; }
    Derived& operator/=(float other) { return Self() = static_cast<float>(Self()) / other; }

private:
    Derived& Self() { return static_cast<Derived&>(*this); }
};

template <typename T>
using IfArithmetic = std::enable_if_t<std::is_arithmetic_v<T>, int>;

}  // namespace opsim

namespace Ops::Base {

struct fp16_t : opsim::HostFloat16<fp16_t> {
    fp16_t() = default;
    // As in CANN, construction takes a uint16_t for the bits, while assignment takes it for a number.
    fp16_t(const uint16_t& bits) : val(bits) {}
    template <typename T, opsim::IfArithmetic<T> = 0>
    fp16_t(const T& number) : val(opsim::Half(number).bits)
    {
    }
    template <typename T, opsim::IfArithmetic<T> = 0>
    fp16_t& operator=(const T& number)
    {
        val = opsim::Half(number).bits;
        return *this;
    }

    operator float() const { return opsim::Half::FromBits(val); }
    float toFloat() const { return *this; }
    double toDouble() const { return toFloat(); }
    int IsInf() const { return std::isinf(toFloat()) ? (toFloat() > 0 ? 1 : -1) : 0; }

    // To the nearest even, saturating.
    template <typename T,
              std::enable_if_t<std::is_integral_v<T> && sizeof(T) <= 4 && !std::is_same_v<T, bool>, int> = 0>
    explicit operator T() const
    {
        using Limits = std::numeric_limits<T>;
        const double rounded = std::nearbyint(toDouble());
        return std::isnan(rounded) ? 0 : static_cast<T>(std::fmin(std::fmax(rounded, Limits::min()), Limits::max()));
    }
    int8_t toInt8() const { return static_cast<int8_t>(*this); }
    uint8_t toUInt8() const { return static_cast<uint8_t>(*this); }
    int16_t toInt16() const { return static_cast<int16_t>(*this); }
    uint16_t toUInt16() const { return static_cast<uint16_t>(*this); }
    int32_t toInt32() const { return static_cast<int32_t>(*this); }
    uint32_t toUInt32() const { return static_cast<uint32_t>(*this); }

    uint16_t val = 0;
};

using tagFp16 = fp16_t;

struct bfloat16 : opsim::HostFloat16<bfloat16> {
    struct from_bits_t {};
    static constexpr from_bits_t from_bits() { return {}; }
    static constexpr uint16_t NAN_VALUE = 0x7FC0;

    constexpr bfloat16() = default;
    constexpr bfloat16(uint16_t bits, from_bits_t) : value(bits) {}
    template <typename T, opsim::IfArithmetic<T> = 0>
    constexpr bfloat16(const T& number) : value(opsim::BFloat16(static_cast<float>(number)).bits)
    {
    }

    constexpr operator float() const { return opsim::BFloat16::FromBits(value); }
    bool IsZero() const { return static_cast<float>(*this) == 0; }
    static constexpr bfloat16 round_to_bfloat16(float number) { return number; }
    static constexpr bfloat16 epsilon() { return {0x3C00, from_bits()}; }
    static constexpr bfloat16 highest() { return {0x7F7F, from_bits()}; }
    static constexpr bfloat16 lowest() { return {0xFF7F, from_bits()}; }
    static constexpr bfloat16 min_positive_normal() { return {0x0080, from_bits()}; }

    uint16_t value = 0;
};

}  // namespace Ops::Base
