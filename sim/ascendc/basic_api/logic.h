// Logic: bitwise operations and shifts.
#pragma once

#include "basic_api/lanewise.h"

namespace opsim::ops {
extern const LaneOperation kNot, kAnd, kOr, kShiftLeft, kShiftRight;
}

namespace opsim {

// The count forms of And and Or accept 32-bit integers too, but still count 16 bits as an element.
void IssueOnHalfWords(const LaneOperation& operation, Instruction instruction);

}  // namespace opsim

namespace AscendC {

template <typename T>
void Not(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Not, T, int16_t, uint16_t);
    opsim::IssueLanewise(opsim::ops::kNot, opsim::UnaryCall(dst, src, opsim::FirstElements(count), {}, at));
}

template <typename T, bool isSetMask = true>
void Not(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Mask mask, uint8_t repeatTime,
         const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Not, T, int16_t, uint16_t);
    opsim::IssueLanewise(
        opsim::ops::kNot,
        opsim::UnaryCall(dst, src, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams, at));
}

template <typename T>
void And(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count,
         opsim::SourceLine at = {})
{
    opsim::IssueOnHalfWords(opsim::ops::kAnd, opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, at));
}

template <typename T, bool isSetMask = true>
void And(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, opsim::Mask mask,
         uint8_t repeatTime, const BinaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(And, T, int16_t, uint16_t);
    opsim::IssueLanewise(
        opsim::ops::kAnd,
        opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams, at));
}

template <typename T>
void Or(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count,
        opsim::SourceLine at = {})
{
    opsim::IssueOnHalfWords(opsim::ops::kOr, opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, at));
}

template <typename T, bool isSetMask = true>
void Or(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, opsim::Mask mask,
        uint8_t repeatTime, const BinaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Or, T, int16_t, uint16_t);
    opsim::IssueLanewise(
        opsim::ops::kOr,
        opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams, at));
}

template <typename T, bool isSetMask = true>
void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalarValue, int32_t count,
               opsim::SourceLine at = {})
{
    OPSIM_TAKES(ShiftLeft, T, int16_t, uint16_t, int32_t, uint32_t);
    opsim::IssueLanewise(opsim::ops::kShiftLeft, opsim::UnaryCall(dst, src, opsim::FirstElementsIf<isSetMask>(count),
                                                                  {}, at, opsim::ToBits(scalarValue)));
}

template <typename T, bool isSetMask = true>
void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalarValue, opsim::Mask mask,
               uint8_t repeatTime, const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(ShiftLeft, T, int16_t, uint16_t, int32_t, uint32_t);
    opsim::IssueLanewise(opsim::ops::kShiftLeft,
                         opsim::UnaryCall(dst, src, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams,
                                          at, opsim::ToBits(scalarValue)));
}

template <typename T, typename U, bool isSetMask = true>
void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Scalar<U> scalarValue, int32_t count,
               opsim::SourceLine at = {})
{
    ShiftLeft<T, isSetMask>(dst, src, scalarValue, count, at);
}

template <typename T, typename U, bool isSetMask = true>
void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Scalar<U> scalarValue, opsim::Mask mask,
               uint8_t repeatTime, const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    ShiftLeft<T, isSetMask>(dst, src, scalarValue, mask, repeatTime, repeatParams, at);
}

template <typename T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalarValue, int32_t count,
                opsim::SourceLine at = {})
{
    OPSIM_TAKES(ShiftRight, T, int16_t, uint16_t, int32_t, uint32_t);
    opsim::IssueLanewise(opsim::ops::kShiftRight, opsim::UnaryCall(dst, src, opsim::FirstElementsIf<isSetMask>(count),
                                                                   {}, at, opsim::ToBits(scalarValue)));
}

template <typename T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalarValue, opsim::Mask mask,
                uint8_t repeatTime, const UnaryRepeatParams& repeatParams, bool roundEn = false,
                opsim::SourceLine at = {})
{
    OPSIM_TAKES(ShiftRight, T, int16_t, uint16_t, int32_t, uint32_t);
    opsim::IssueLanewise(opsim::ops::kShiftRight,
                         opsim::UnaryCall(dst, src, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams,
                                          at, opsim::ToBits(scalarValue), roundEn));
}

template <typename T, typename U, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Scalar<U> scalarValue, int32_t count,
                opsim::SourceLine at = {})
{
    ShiftRight<T, isSetMask>(dst, src, scalarValue, count, at);
}

template <typename T, typename U, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Scalar<U> scalarValue, opsim::Mask mask,
                uint8_t repeatTime, const UnaryRepeatParams& repeatParams, bool roundEn = false,
                opsim::SourceLine at = {})
{
    ShiftRight<T, isSetMask>(dst, src, scalarValue, mask, repeatTime, repeatParams, roundEn, at);
}

}  // namespace AscendC
