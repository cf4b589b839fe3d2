// Fill and move: masked writes within the UB.
#pragma once

#include "basic_api/lanewise.h"

namespace opsim::ops {
extern const LaneOperation kDuplicate;
extern const Operation kVectorCopy;
}  // namespace opsim::ops

namespace opsim {

template <typename T>
void IssueDuplicate(const Operand& dst, T value, const Lanes& lanes, SourceLine at)
{
    OPSIM_TAKES(Duplicate, T, half, bfloat16_t, float, int16_t, uint16_t, int32_t, uint32_t);
    IssueLanewise(ops::kDuplicate, {nullptr, at, dst, {}, {}, lanes, ToBits(value)});
}

}  // namespace opsim

namespace AscendC {

template <typename T>
void Duplicate(const LocalTensor<T>& dst, T scalarValue, int32_t count, opsim::SourceLine at = {})
{
    opsim::IssueDuplicate(opsim::OperandOf(dst), scalarValue, opsim::FirstElements(count), at);
}

template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, T scalarValue, opsim::Mask mask, uint8_t repeatTime, uint16_t dstBlockStride,
               uint8_t dstRepeatStride, opsim::SourceLine at = {})
{
    opsim::IssueDuplicate(opsim::OperandOf(dst, dstBlockStride, dstRepeatStride), scalarValue,
                          opsim::MaskedElements<T, isSetMask>(mask, repeatTime), at);
}

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Mask mask, uint8_t repeatTime,
          const CopyRepeatParams& repeatParams, opsim::SourceLine at = {})
{
    opsim::Issue({&opsim::ops::kVectorCopy,
                  at,
                  opsim::OperandOf(dst, repeatParams.dstStride, repeatParams.dstRepeatSize),
                  {opsim::OperandOf(src, repeatParams.srcStride, repeatParams.srcRepeatSize)},
                  {},
                  opsim::MaskedElements<T, isSetMask>(mask, repeatTime)});
}

}  // namespace AscendC
