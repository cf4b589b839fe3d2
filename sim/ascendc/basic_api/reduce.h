// Reductions: of a whole tensor, of each repeat, of each block and of each pair.
#pragma once

#include "basic_api/repeat_params.h"
#include "basic_api/tensor.h"

namespace AscendC {

enum class ReduceType { NONE = -1, SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

}  // namespace AscendC

namespace opsim {

namespace ops {
extern const Operation kReduceSum, kReduceMax, kReduceMin, kWholeReduceSum, kWholeReduceMax, kWholeReduceMin,
    kBlockReduceSum, kBlockReduceMax, kBlockReduceMin, kPairReduceSum, kGetReduceResult;
// In the order of ReduceType.
constexpr const Operation* kReduce[] = {&kReduceSum, &kReduceMax, &kReduceMin};
constexpr const Operation* kWholeReduce[] = {&kWholeReduceSum, &kWholeReduceMax, &kWholeReduceMin};
constexpr const Operation* kBlockReduce[] = {&kBlockReduceSum, &kBlockReduceMax, &kBlockReduceMin};
}  // namespace ops

enum GroupReductionSlot { kReduceDstRepStride, kReduceOrder, kReduceAccumulates };
enum FullReductionSlot { kReduceWithIndex, kReduceByCount };

template <typename Source, typename T>
void ReduceGroups(const Operation& operation, const AscendC::LocalTensor<T>& dst, const Operand& src,
                  const Lanes& lanes, int32_t dstRepStride, AscendC::ReduceOrder order, SourceLine at)
{
    OPSIM_TAKES(A reduction, T, half, float);
    static_assert(std::is_same_v<T, Source>, "A reduction on the Atlas A2 takes dst and src of one type");
    Issue({&operation, at, OperandOf(dst), {src}, {}, lanes, 0, {dstRepStride, static_cast<int64_t>(order)}});
}

template <typename T>
void ReduceAll(AscendC::ReduceType type, const AscendC::LocalTensor<T>& dst, const Operand& src,
               const AscendC::LocalTensor<T>& scratch, const Lanes& lanes, bool withIndex, bool byCount, SourceLine at)
{
    OPSIM_TAKES(A reduction, T, half, float);
    Issue({ops::kReduce[static_cast<int>(type)],
           at,
           OperandOf(dst),
           {src},
           OperandOf(scratch),
           lanes,
           0,
           {withIndex, byCount}});
}

template <typename T>
T ReduceResult(int64_t word, SourceLine at)
{
    OPSIM_TAKES(A reduction, T, half, float);
    return FromBits<T>(Issue({&ops::kGetReduceResult, at, {}, {}, {}, {}, 0, {word}}));
}

}  // namespace opsim

namespace AscendC {

template <typename T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               int32_t count, opsim::SourceLine at = {})
{
    const opsim::Lanes lanes = isSetMask ? opsim::FirstElements(count) : opsim::MaskedElements<T, false>(0, 1);
    opsim::ReduceAll(ReduceType::SUM, dst, opsim::OperandOf(src), sharedTmpBuffer, lanes, false, true, at);
}

template <typename T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               opsim::Mask mask, int32_t repeatTime, int32_t srcRepStride, opsim::SourceLine at = {})
{
    opsim::ReduceAll(ReduceType::SUM, dst, opsim::OperandOf(src, 1, srcRepStride), sharedTmpBuffer,
                     opsim::MaskedElements<T>(mask, repeatTime), false, false, at);
}

template <typename T>
void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               int32_t count, bool calIndex = false, opsim::SourceLine at = {})
{
    opsim::ReduceAll(ReduceType::MAX, dst, opsim::OperandOf(src), sharedTmpBuffer, opsim::FirstElements(count),
                     calIndex, true, at);
}

template <typename T>
void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               opsim::Mask mask, int32_t repeatTime, int32_t srcRepStride, bool calIndex = false,
               opsim::SourceLine at = {})
{
    opsim::ReduceAll(ReduceType::MAX, dst, opsim::OperandOf(src, 1, srcRepStride), sharedTmpBuffer,
                     opsim::MaskedElements<T>(mask, repeatTime), calIndex, false, at);
}

template <typename T>
void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               int32_t count, bool calIndex = false, opsim::SourceLine at = {})
{
    opsim::ReduceAll(ReduceType::MIN, dst, opsim::OperandOf(src), sharedTmpBuffer, opsim::FirstElements(count),
                     calIndex, true, at);
}

template <typename T>
void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               opsim::Mask mask, int32_t repeatTime, int32_t srcRepStride, bool calIndex = false,
               opsim::SourceLine at = {})
{
    opsim::ReduceAll(ReduceType::MIN, dst, opsim::OperandOf(src, 1, srcRepStride), sharedTmpBuffer,
                     opsim::MaskedElements<T>(mask, repeatTime), calIndex, false, at);
}

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, opsim::Mask mask, int32_t repeatTime,
                  int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, opsim::SourceLine at = {})
{
    static_assert(reduceType != ReduceType::NONE, "ReduceRepeat takes only ReduceType::SUM, MAX, MIN");
    opsim::ReduceGroups<U>(*opsim::ops::kWholeReduce[static_cast<int>(reduceType)], dst,
                           opsim::OperandOf(src, srcBlkStride, srcRepStride),
                           opsim::MaskedElements<T, isSetMask>(mask, repeatTime), dstRepStride, order, at);
}

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, opsim::Mask mask, int32_t repeatTime,
                     int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, opsim::SourceLine at = {})
{
    static_assert(reduceType != ReduceType::NONE, "ReduceDataBlock takes only ReduceType::SUM, MAX, MIN");
    opsim::ReduceGroups<U>(*opsim::ops::kBlockReduce[static_cast<int>(reduceType)], dst,
                           opsim::OperandOf(src, srcBlkStride, srcRepStride),
                           opsim::MaskedElements<T, isSetMask>(mask, repeatTime), dstRepStride, {}, at);
}

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, opsim::Mask mask, int32_t repeatTime,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, opsim::SourceLine at = {})
{
    static_assert(reduceType == ReduceType::SUM, "ReducePairElem takes only ReduceType::SUM");
    opsim::ReduceGroups<U>(opsim::ops::kPairReduceSum, dst, opsim::OperandOf(src, srcBlkStride, srcRepStride),
                           opsim::MaskedElements<T, isSetMask>(mask, repeatTime), dstRepStride, {}, at);
}

template <typename T>
T GetReduceRepeatSumSpr(opsim::SourceLine at = {})
{
    return opsim::ReduceResult<T>(0, at);
}

template <typename T>
void GetReduceRepeatMaxMinSpr(T& maxMinValue, T& maxMinIndex, opsim::SourceLine at = {})
{
    maxMinValue = opsim::ReduceResult<T>(0, at);
    maxMinIndex = opsim::ReduceResult<T>(1, at);
}

}  // namespace AscendC
