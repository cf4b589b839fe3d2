// Reductions of CANN 8: the same, under their older names.
#pragma once

#include "basic_api/reduce.h"

namespace AscendC {

template <typename T, bool isSetMask = true>
void WholeReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Mask mask, int32_t repeatTime,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, opsim::SourceLine at = {})
{
    ReduceRepeat<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride,
                                                   {}, at);
}

template <typename T, bool isSetMask = true>
void WholeReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Mask mask, int32_t repeatTime,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                    ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, opsim::SourceLine at = {})
{
    ReduceRepeat<ReduceType::MAX, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride,
                                                   order, at);
}

template <typename T, bool isSetMask = true>
void WholeReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::Mask mask, int32_t repeatTime,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                    ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, opsim::SourceLine at = {})
{
    ReduceRepeat<ReduceType::MIN, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride,
                                                   order, at);
}

template <typename T, bool isSetMask = true>
void BlockReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, opsim::Mask mask,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, opsim::SourceLine at = {})
{
    ReduceDataBlock<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                      srcRepStride, at);
}

template <typename T, bool isSetMask = true>
void BlockReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, opsim::Mask mask,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, opsim::SourceLine at = {})
{
    ReduceDataBlock<ReduceType::MAX, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                      srcRepStride, at);
}

template <typename T, bool isSetMask = true>
void BlockReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, opsim::Mask mask,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, opsim::SourceLine at = {})
{
    ReduceDataBlock<ReduceType::MIN, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                      srcRepStride, at);
}

template <typename T, bool isSetMask = true>
void PairReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, opsim::Mask mask,
                   int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, opsim::SourceLine at = {})
{
    ReducePairElem<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                     srcRepStride, at);
}

template <typename T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, int32_t mask,
                     int32_t /*dstBlkStride*/, int32_t srcBlkStride, int32_t dstRepStride, int32_t srcRepStride,
                     opsim::SourceLine at = {})
{
    WholeReduceSum<T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride, at);
}

template <typename T>
T GetAccVal(opsim::SourceLine at = {})
{
    return GetReduceRepeatSumSpr<T>(at);
}

template <typename T>
void GetReduceMaxMinCount(T& maxMinValue, T& maxMinIndex, opsim::SourceLine at = {})
{
    GetReduceRepeatMaxMinSpr(maxMinValue, maxMinIndex, at);
}

}  // namespace AscendC
