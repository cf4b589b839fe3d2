// Reductions of CANN 8: the same, under their older names.
#pragma once

#include "basic_api/reduce.h"

namespace AscendC {

template <typename T, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void WholeReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, int32_t repeatTime,
                              int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    ReduceRepeat<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride,
                                                   {});
}

template <typename T, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void WholeReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, int32_t repeatTime,
                              int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                              ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    ReduceRepeat<ReduceType::MAX, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride,
                                                   order);
}

template <typename T, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void WholeReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, int32_t repeatTime,
                              int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                              ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    ReduceRepeat<ReduceType::MIN, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride,
                                                   order);
}

template <typename T, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void BlockReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, Mask mask,
                              int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    ReduceDataBlock<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                      srcRepStride);
}

template <typename T, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void BlockReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, Mask mask,
                              int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    ReduceDataBlock<ReduceType::MAX, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                      srcRepStride);
}

template <typename T, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void BlockReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, Mask mask,
                              int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    ReduceDataBlock<ReduceType::MIN, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                      srcRepStride);
}

template <typename T, bool isSetMask = true, OPSIM_MASK_TYPE>
OPSIM_API void PairReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, Mask mask,
                             int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    ReducePairElem<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                     srcRepStride);
}

template <typename T, bool isSetMask = true>
OPSIM_API void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, int32_t mask,
                               int32_t /*dstBlkStride*/, int32_t srcBlkStride, int32_t dstRepStride,
                               int32_t srcRepStride)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    WholeReduceSum<T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride);
}

template <typename T>
OPSIM_API T GetAccVal()
{
    OPSIM_ON_BEHALF_OF_CALLER;
    return GetReduceRepeatSumSpr<T>();
}

template <typename T>
OPSIM_API void GetReduceMaxMinCount(T& maxMinValue, T& maxMinIndex)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    GetReduceRepeatMaxMinSpr(maxMinValue, maxMinIndex);
}

}  // namespace AscendC
