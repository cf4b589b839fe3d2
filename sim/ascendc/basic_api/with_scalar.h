// Scalar arithmetic: on a tensor and a scalar.
#pragma once

#include "basic_api/lanewise.h"

namespace opsim::ops {
extern const LaneOperation kAdds, kMuls, kMaxs, kMins, kLeakyRelu;
}

namespace AscendC {

template <typename T, bool isSetMask = true>
void Adds(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalarValue, int32_t count, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Adds, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(opsim::ops::kAdds, opsim::UnaryCall(dst, src, opsim::FirstElementsIf<isSetMask>(count), {}, at,
                                                             opsim::ToBits(scalarValue)));
}

template <typename T, bool isSetMask = true>
void Adds(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalarValue, opsim::Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Adds, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(opsim::ops::kAdds,
                         opsim::UnaryCall(dst, src, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams,
                                          at, opsim::ToBits(scalarValue)));
}

template <typename T, typename U, bool isSetMask = true>
void Adds(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Scalar<U> scalarValue, int32_t count,
          opsim::SourceLine at = {})
{
    Adds<T, isSetMask>(dst, src, scalarValue, count, at);
}

template <typename T, typename U, bool isSetMask = true>
void Adds(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Scalar<U> scalarValue, opsim::Mask mask,
          uint8_t repeatTime, const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    Adds<T, isSetMask>(dst, src, scalarValue, mask, repeatTime, repeatParams, at);
}

template <typename T, bool isSetMask = true>
void Muls(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalarValue, int32_t count, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Muls, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(opsim::ops::kMuls, opsim::UnaryCall(dst, src, opsim::FirstElementsIf<isSetMask>(count), {}, at,
                                                             opsim::ToBits(scalarValue)));
}

template <typename T, bool isSetMask = true>
void Muls(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalarValue, opsim::Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Muls, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(opsim::ops::kMuls,
                         opsim::UnaryCall(dst, src, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams,
                                          at, opsim::ToBits(scalarValue)));
}

template <typename T, typename U, bool isSetMask = true>
void Muls(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Scalar<U> scalarValue, int32_t count,
          opsim::SourceLine at = {})
{
    Muls<T, isSetMask>(dst, src, scalarValue, count, at);
}

template <typename T, typename U, bool isSetMask = true>
void Muls(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Scalar<U> scalarValue, opsim::Mask mask,
          uint8_t repeatTime, const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    Muls<T, isSetMask>(dst, src, scalarValue, mask, repeatTime, repeatParams, at);
}

template <typename T, bool isSetMask = true>
void Maxs(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalarValue, int32_t count, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Maxs, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(opsim::ops::kMaxs, opsim::UnaryCall(dst, src, opsim::FirstElementsIf<isSetMask>(count), {}, at,
                                                             opsim::ToBits(scalarValue)));
}

template <typename T, bool isSetMask = true>
void Maxs(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalarValue, opsim::Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Maxs, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(opsim::ops::kMaxs,
                         opsim::UnaryCall(dst, src, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams,
                                          at, opsim::ToBits(scalarValue)));
}

template <typename T, typename U, bool isSetMask = true>
void Maxs(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Scalar<U> scalarValue, int32_t count,
          opsim::SourceLine at = {})
{
    Maxs<T, isSetMask>(dst, src, scalarValue, count, at);
}

template <typename T, typename U, bool isSetMask = true>
void Maxs(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Scalar<U> scalarValue, opsim::Mask mask,
          uint8_t repeatTime, const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    Maxs<T, isSetMask>(dst, src, scalarValue, mask, repeatTime, repeatParams, at);
}

template <typename T, bool isSetMask = true>
void Mins(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalarValue, int32_t count, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Mins, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(opsim::ops::kMins, opsim::UnaryCall(dst, src, opsim::FirstElementsIf<isSetMask>(count), {}, at,
                                                             opsim::ToBits(scalarValue)));
}

template <typename T, bool isSetMask = true>
void Mins(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalarValue, opsim::Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Mins, T, half, float, int16_t, int32_t);
    opsim::IssueLanewise(opsim::ops::kMins,
                         opsim::UnaryCall(dst, src, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams,
                                          at, opsim::ToBits(scalarValue)));
}

template <typename T, typename U, bool isSetMask = true>
void Mins(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Scalar<U> scalarValue, int32_t count,
          opsim::SourceLine at = {})
{
    Mins<T, isSetMask>(dst, src, scalarValue, count, at);
}

template <typename T, typename U, bool isSetMask = true>
void Mins(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Scalar<U> scalarValue, opsim::Mask mask,
          uint8_t repeatTime, const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    Mins<T, isSetMask>(dst, src, scalarValue, mask, repeatTime, repeatParams, at);
}

template <typename T, bool isSetMask = true>
void LeakyRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalarValue, int32_t count,
               opsim::SourceLine at = {})
{
    OPSIM_TAKES(LeakyRelu, T, half, float);
    opsim::IssueLanewise(opsim::ops::kLeakyRelu, opsim::UnaryCall(dst, src, opsim::FirstElementsIf<isSetMask>(count),
                                                                  {}, at, opsim::ToBits(scalarValue)));
}

template <typename T, bool isSetMask = true>
void LeakyRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalarValue, opsim::Mask mask,
               uint8_t repeatTime, const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    OPSIM_TAKES(LeakyRelu, T, half, float);
    opsim::IssueLanewise(opsim::ops::kLeakyRelu,
                         opsim::UnaryCall(dst, src, opsim::MaskedElements<T, isSetMask>(mask, repeatTime), repeatParams,
                                          at, opsim::ToBits(scalarValue)));
}

template <typename T, typename U, bool isSetMask = true>
void LeakyRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Scalar<U> scalarValue, int32_t count,
               opsim::SourceLine at = {})
{
    LeakyRelu<T, isSetMask>(dst, src, scalarValue, count, at);
}

template <typename T, typename U, bool isSetMask = true>
void LeakyRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Scalar<U> scalarValue, opsim::Mask mask,
               uint8_t repeatTime, const UnaryRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    LeakyRelu<T, isSetMask>(dst, src, scalarValue, mask, repeatTime, repeatParams, at);
}

}  // namespace AscendC
