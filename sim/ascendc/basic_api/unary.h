// Unary arithmetic: on one tensor.
#pragma once

#include "basic_api/lanewise.h"

namespace opsim::ops {
extern const LaneOperation kAbs, kExp, kLn, kSqrt, kRsqrt, kReciprocal, kRelu;
}

namespace AscendC {

template <typename T>
void Abs(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Abs, T, half, float);
    opsim::IssueLanewise(opsim::ops::kAbs, opsim::UnaryCall(dst, src, opsim::FirstElements(count), {}, at));
}

template <typename T, bool isSetMask = true>
void Abs(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Mask mask, uint8_t repeatTime,
         const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Abs, T, half, float);
    opsim::IssueLanewise(
        opsim::ops::kAbs,
        opsim::UnaryCall(dst, src, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams, at));
}

template <typename T>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Exp, T, half, float);
    opsim::IssueLanewise(opsim::ops::kExp, opsim::UnaryCall(dst, src, opsim::FirstElements(count), {}, at));
}

template <typename T, bool isSetMask = true>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Mask mask, uint8_t repeatTime,
         const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Exp, T, half, float);
    opsim::IssueLanewise(
        opsim::ops::kExp,
        opsim::UnaryCall(dst, src, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams, at));
}

template <typename T>
void Ln(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Ln, T, half, float);
    opsim::IssueLanewise(opsim::ops::kLn, opsim::UnaryCall(dst, src, opsim::FirstElements(count), {}, at));
}

template <typename T, bool isSetMask = true>
void Ln(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Mask mask, uint8_t repeatTime,
        const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Ln, T, half, float);
    opsim::IssueLanewise(
        opsim::ops::kLn,
        opsim::UnaryCall(dst, src, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams, at));
}

template <typename T>
void Sqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Sqrt, T, half, float);
    opsim::IssueLanewise(opsim::ops::kSqrt, opsim::UnaryCall(dst, src, opsim::FirstElements(count), {}, at));
}

template <typename T, bool isSetMask = true>
void Sqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Sqrt, T, half, float);
    opsim::IssueLanewise(
        opsim::ops::kSqrt,
        opsim::UnaryCall(dst, src, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams, at));
}

template <typename T>
void Rsqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Rsqrt, T, half, float);
    opsim::IssueLanewise(opsim::ops::kRsqrt, opsim::UnaryCall(dst, src, opsim::FirstElements(count), {}, at));
}

template <typename T, bool isSetMask = true>
void Rsqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Mask mask, uint8_t repeatTime,
           const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Rsqrt, T, half, float);
    opsim::IssueLanewise(
        opsim::ops::kRsqrt,
        opsim::UnaryCall(dst, src, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams, at));
}

template <typename T>
void Reciprocal(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Reciprocal, T, half, float);
    opsim::IssueLanewise(opsim::ops::kReciprocal, opsim::UnaryCall(dst, src, opsim::FirstElements(count), {}, at));
}

template <typename T, bool isSetMask = true>
void Reciprocal(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Mask mask, uint8_t repeatTime,
                const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Reciprocal, T, half, float);
    opsim::IssueLanewise(
        opsim::ops::kReciprocal,
        opsim::UnaryCall(dst, src, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams, at));
}

template <typename T>
void Relu(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Relu, T, half, float, int32_t);
    opsim::IssueLanewise(opsim::ops::kRelu, opsim::UnaryCall(dst, src, opsim::FirstElements(count), {}, at));
}

template <typename T, bool isSetMask = true>
void Relu(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Relu, T, half, float, int32_t);
    opsim::IssueLanewise(
        opsim::ops::kRelu,
        opsim::UnaryCall(dst, src, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams, at));
}

}  // namespace AscendC
