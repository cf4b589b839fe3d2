// Sequences: indices and other arithmetic progressions.
#pragma once

#include "basic_api/repeat_params.h"
#include "basic_api/tensor.h"

namespace opsim {

namespace ops {
extern const Operation kCreateVecIndex, kArange;
}

enum ArangeSlot { kArangeDifference };

template <typename T>
void WriteSequence(const Operation& operation, const Operand& dst, const Lanes& lanes, T first, T difference,
                   SourceLine at)
{
    OPSIM_TAKES(An arithmetic progression, T, int16_t, half, int32_t, float);
    Issue({&operation, at, dst, {}, {}, lanes, ToBits(first), {static_cast<int64_t>(ToBits(difference))}});
}

}  // namespace opsim

namespace AscendC {

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& firstValue, uint32_t count, opsim::SourceLine at = {})
{
    opsim::WriteSequence<T>(opsim::ops::kCreateVecIndex, opsim::OperandOf(dst), opsim::FirstElements(count), firstValue,
                            1, at);
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& firstValue, opsim::Mask mask, uint8_t repeatTime,
                    uint16_t dstBlkStride, uint8_t dstRepStride, opsim::SourceLine at = {})
{
    opsim::WriteSequence<T>(opsim::ops::kCreateVecIndex, opsim::OperandOf(dst, dstBlkStride, dstRepStride),
                            opsim::MaskedElements<T>(mask, repeatTime), firstValue, 1, at);
}

template <typename T>
void Arange(const LocalTensor<T>& dst, T firstValue, T diffValue, int32_t count, opsim::SourceLine at = {})
{
    opsim::WriteSequence(opsim::ops::kArange, opsim::OperandOf(dst), opsim::FirstElements(count), firstValue, diffValue,
                         at);
}

template <typename T>
void ArithProgression(const LocalTensor<T>& dst, T firstValue, T diffValue, int32_t count, opsim::SourceLine at = {})
{
    Arange(dst, firstValue, diffValue, count, at);
}

}  // namespace AscendC
