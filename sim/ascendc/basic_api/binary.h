// Binary arithmetic: on two tensors.
#pragma once

#include "basic_api/lanewise.h"

namespace opsim::ops {
extern const LaneOperation kAdd, kSub, kMul, kDiv, kMax, kMin;
}

namespace AscendC {

template <typename T>
void Add(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count,
         opsim::SourceLine at = {})
{
    OPSIM_TAKES(Add, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(opsim::ops::kAdd, opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, at));
}

template <typename T, bool isSetMask = true>
void Add(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, opsim::Mask mask,
         uint8_t repeatTime, const BinaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Add, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(
        opsim::ops::kAdd,
        opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams, at));
}

template <typename T>
void Sub(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count,
         opsim::SourceLine at = {})
{
    OPSIM_TAKES(Sub, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(opsim::ops::kSub, opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, at));
}

template <typename T, bool isSetMask = true>
void Sub(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, opsim::Mask mask,
         uint8_t repeatTime, const BinaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Sub, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(
        opsim::ops::kSub,
        opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams, at));
}

template <typename T>
void Mul(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count,
         opsim::SourceLine at = {})
{
    OPSIM_TAKES(Mul, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(opsim::ops::kMul, opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, at));
}

template <typename T, bool isSetMask = true>
void Mul(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, opsim::Mask mask,
         uint8_t repeatTime, const BinaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Mul, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(
        opsim::ops::kMul,
        opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams, at));
}

template <typename T>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count,
         opsim::SourceLine at = {})
{
    OPSIM_TAKES(Div, T, half, float);
    opsim::IssueLanewise(opsim::ops::kDiv, opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, at));
}

template <typename T, bool isSetMask = true>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, opsim::Mask mask,
         uint8_t repeatTime, const BinaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Div, T, half, float);
    opsim::IssueLanewise(
        opsim::ops::kDiv,
        opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams, at));
}

template <typename T>
void Max(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count,
         opsim::SourceLine at = {})
{
    OPSIM_TAKES(Max, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(opsim::ops::kMax, opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, at));
}

template <typename T, bool isSetMask = true>
void Max(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, opsim::Mask mask,
         uint8_t repeatTime, const BinaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Max, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(
        opsim::ops::kMax,
        opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams, at));
}

template <typename T>
void Min(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count,
         opsim::SourceLine at = {})
{
    OPSIM_TAKES(Min, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(opsim::ops::kMin, opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, at));
}

template <typename T, bool isSetMask = true>
void Min(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, opsim::Mask mask,
         uint8_t repeatTime, const BinaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Min, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(
        opsim::ops::kMin,
        opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams, at));
}

}  // namespace AscendC
