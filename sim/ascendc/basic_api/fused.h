// Fused arithmetic: two or three steps in one instruction.
#pragma once

#include "basic_api/lanewise.h"

namespace opsim::ops {
extern const LaneOperation kAxpy, kMulAddDst, kFusedMulAdd, kMulAddRelu, kAddRelu, kSubRelu, kAddReluCast, kSubReluCast,
    kMulCast;
}

namespace opsim {

template <typename Dst, typename Src>
constexpr bool kAccumulable = kIsOneOf<Dst, half, float> && kIsOneOf<Src, half, Dst>;
template <typename Dst, typename Src>
constexpr bool kReluCastable =
    kIsOneOf<Dst, half> ? kIsOneOf<Src, float> : kIsOneOf<Dst, int8_t> && kIsOneOf<Src, half, int16_t>;
template <typename Dst, typename Src>
constexpr bool kMulCastable = kIsOneOf<Dst, int8_t, uint8_t> && kIsOneOf<Src, half>;

}  // namespace opsim

namespace AscendC {

template <typename T, typename U>
OPSIM_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalarValue, const int32_t& count)
{
    static_assert(opsim::kAccumulable<T, U>,
                  "Axpy on the Atlas A2 takes only half into half or float, and float into float");
    opsim::IssueLanewise(opsim::ops::kAxpy, opsim::UnaryCall(dst, src, opsim::FirstElements(count), {}, OPSIM_CALLER,
                                                             opsim::ToBits(scalarValue)));
}

template <typename T, typename U, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalarValue, Mask mask,
                    uint8_t repeatTime, const UnaryRepeatParams& repeatParams)
{
    static_assert(opsim::kAccumulable<T, U>,
                  "Axpy on the Atlas A2 takes only half into half or float, and float into float");
    opsim::IssueLanewise(opsim::ops::kAxpy,
                         opsim::UnaryCall(dst, src, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams,
                                          OPSIM_CALLER, opsim::ToBits(scalarValue)));
}

template <typename T, typename U>
OPSIM_API void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
                         const int32_t& count)
{
    static_assert(opsim::kAccumulable<T, U>,
                  "MulAddDst on the Atlas A2 takes only half into half or float, and float into float");
    opsim::IssueLanewise(opsim::ops::kMulAddDst,
                         opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, OPSIM_CALLER));
}

template <typename T, typename U, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, Mask mask,
                         uint8_t repeatTime, const BinaryRepeatParams& repeatParams)
{
    static_assert(opsim::kAccumulable<T, U>,
                  "MulAddDst on the Atlas A2 takes only half into half or float, and float into float");
    opsim::IssueLanewise(
        opsim::ops::kMulAddDst,
        opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<opsim::Wider<T, U>, isSetMask>(mask, repeatTime),
                          repeatParams, OPSIM_CALLER));
}

template <typename T>
OPSIM_API void FusedMulAdd(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                           const int32_t& count)
{
    OPSIM_TAKES(FusedMulAdd, T, half, float);
    opsim::IssueLanewise(opsim::ops::kFusedMulAdd,
                         opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, OPSIM_CALLER));
}

template <typename T, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void FusedMulAdd(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
                           uint8_t repeatTime, const BinaryRepeatParams& repeatParams)
{
    OPSIM_TAKES(FusedMulAdd, T, half, float);
    opsim::IssueLanewise(opsim::ops::kFusedMulAdd,
                         opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<T, isSetMask>(mask, repeatTime),
                                           repeatParams, OPSIM_CALLER));
}

template <typename T>
OPSIM_API void MulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                          const int32_t& count)
{
    OPSIM_TAKES(MulAddRelu, T, half, float);
    opsim::IssueLanewise(opsim::ops::kMulAddRelu,
                         opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, OPSIM_CALLER));
}

template <typename T, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void MulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
                          uint8_t repeatTime, const BinaryRepeatParams& repeatParams)
{
    OPSIM_TAKES(MulAddRelu, T, half, float);
    opsim::IssueLanewise(opsim::ops::kMulAddRelu,
                         opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<T, isSetMask>(mask, repeatTime),
                                           repeatParams, OPSIM_CALLER));
}

template <typename T>
OPSIM_API void FusedMulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                               const int32_t& count)
{
    OPSIM_TAKES(FusedMulAddRelu, T, half, float);
    opsim::IssueLanewise(opsim::ops::kMulAddRelu,
                         opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, OPSIM_CALLER));
}

template <typename T, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void FusedMulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                               Mask mask, uint8_t repeatTime, const BinaryRepeatParams& repeatParams)
{
    OPSIM_TAKES(FusedMulAddRelu, T, half, float);
    opsim::IssueLanewise(opsim::ops::kMulAddRelu,
                         opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<T, isSetMask>(mask, repeatTime),
                                           repeatParams, OPSIM_CALLER));
}

template <typename T>
OPSIM_API void AddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                       const int32_t& count)
{
    OPSIM_TAKES(AddRelu, T, half, float, int16_t);
    opsim::IssueLanewise(opsim::ops::kAddRelu,
                         opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, OPSIM_CALLER));
}

template <typename T, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void AddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
                       uint8_t repeatTime, const BinaryRepeatParams& repeatParams)
{
    OPSIM_TAKES(AddRelu, T, half, float, int16_t);
    opsim::IssueLanewise(opsim::ops::kAddRelu,
                         opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<T, isSetMask>(mask, repeatTime),
                                           repeatParams, OPSIM_CALLER));
}

template <typename T>
OPSIM_API void SubRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                       const int32_t& count)
{
    OPSIM_TAKES(SubRelu, T, half, float, int16_t);
    opsim::IssueLanewise(opsim::ops::kSubRelu,
                         opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, OPSIM_CALLER));
}

template <typename T, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void SubRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
                       uint8_t repeatTime, const BinaryRepeatParams& repeatParams)
{
    OPSIM_TAKES(SubRelu, T, half, float, int16_t);
    opsim::IssueLanewise(opsim::ops::kSubRelu,
                         opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<T, isSetMask>(mask, repeatTime),
                                           repeatParams, OPSIM_CALLER));
}

template <typename T, typename U>
OPSIM_API void AddReluCast(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
                           uint32_t count)
{
    static_assert(opsim::kReluCastable<T, U>,
                  "AddReluCast on the Atlas A2 takes only float to half, and half or int16_t to int8_t");
    opsim::IssueLanewise(opsim::ops::kAddReluCast,
                         opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, OPSIM_CALLER));
}

template <typename T, typename U, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void AddReluCast(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, Mask mask,
                           uint8_t repeatTime, const BinaryRepeatParams& repeatParams)
{
    static_assert(opsim::kReluCastable<T, U>,
                  "AddReluCast on the Atlas A2 takes only float to half, and half or int16_t to int8_t");
    opsim::IssueLanewise(
        opsim::ops::kAddReluCast,
        opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<opsim::Wider<T, U>, isSetMask>(mask, repeatTime),
                          repeatParams, OPSIM_CALLER));
}

template <typename T, typename U>
OPSIM_API void SubReluCast(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
                           uint32_t count)
{
    static_assert(opsim::kReluCastable<T, U>,
                  "SubReluCast on the Atlas A2 takes only float to half, and half or int16_t to int8_t");
    opsim::IssueLanewise(opsim::ops::kSubReluCast,
                         opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, OPSIM_CALLER));
}

template <typename T, typename U, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void SubReluCast(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, Mask mask,
                           uint8_t repeatTime, const BinaryRepeatParams& repeatParams)
{
    static_assert(opsim::kReluCastable<T, U>,
                  "SubReluCast on the Atlas A2 takes only float to half, and half or int16_t to int8_t");
    opsim::IssueLanewise(
        opsim::ops::kSubReluCast,
        opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<opsim::Wider<T, U>, isSetMask>(mask, repeatTime),
                          repeatParams, OPSIM_CALLER));
}

template <typename T, typename U>
OPSIM_API void MulCast(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
                       uint32_t count)
{
    static_assert(opsim::kMulCastable<T, U>, "MulCast on the Atlas A2 takes only half to int8_t or uint8_t");
    opsim::IssueLanewise(opsim::ops::kMulCast,
                         opsim::BinaryCall(dst, src0, src1, opsim::FirstElements(count), {}, OPSIM_CALLER));
}

template <typename T, typename U, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void MulCast(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, Mask mask,
                       uint8_t repeatTime, const BinaryRepeatParams& repeatParams)
{
    static_assert(opsim::kMulCastable<T, U>, "MulCast on the Atlas A2 takes only half to int8_t or uint8_t");
    opsim::IssueLanewise(
        opsim::ops::kMulCast,
        opsim::BinaryCall(dst, src0, src1, opsim::MaskedElements<opsim::Wider<T, U>, isSetMask>(mask, repeatTime),
                          repeatParams, OPSIM_CALLER));
}

}  // namespace AscendC
