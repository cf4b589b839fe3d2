// Axis reductions: along the rows or the columns of a matrix.
#pragma once

#include "adv_api/shared_tmp_buffer.h"
#include "basic_api/repeat_params.h"

namespace AscendC {

// A is an axis that is kept, and R one that is reduced.
namespace Pattern::Reduce {
struct AR {};
struct RA {};
}  // namespace Pattern::Reduce

struct SumParams {
    uint32_t outter = 1;
    uint32_t inner;
    uint32_t n;
};

struct MeanParams {
    uint32_t outter = 1;
    uint32_t inner;
    uint32_t n;
};

}  // namespace AscendC

namespace opsim {

namespace ops {
extern const Operation kReduceSumAxis, kReduceMaxAxis, kReduceMinAxis, kReduceProd, kReduceMean, kReduceAny, kReduceAll,
    kSum, kMean, kReduceXorSum;
}

enum XorSumSlot { kXorSumReusesSources };

// Lengths are in elements.
struct AxisReduction {
    int64_t rows;
    int64_t columns;
    int64_t pitch;
    bool alongRows;
    bool reusesSource;
    DType accumulator;
};

template <typename T, typename Pattern>
AxisReduction ByPattern(const uint32_t shape[], bool padded, bool reusesSource)
{
    namespace Reduce = AscendC::Pattern::Reduce;
    static_assert(kIsOneOf<Pattern, Reduce::AR, Reduce::RA>, "A reduction on the Atlas A2 takes the pattern AR or RA");
    const uint32_t pitch = padded ? AscendC::AlignUp(shape[1], kBlockBytes / sizeof(T)) : shape[1];
    return {shape[0], shape[1], pitch, std::is_same_v<Pattern, Reduce::AR>, reusesSource, kDTypeOf<T>};
}

template <typename T>
void ReduceAxis(const Operation& operation, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                const AscendC::LocalTensor<uint8_t>& scratch, const AxisReduction& shape, SourceLine at)
{
    Issue({&operation, at, OperandOf(dst), {OperandOf(src)}, SharedTmpBuffer(scratch), {}, 0, {}, &shape});
}

}  // namespace opsim

namespace AscendC {

template <typename T, typename pattern, bool isReuseSource = false>
void ReduceSum(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const uint32_t srcShape[], bool srcInnerPad,
               opsim::SourceLine at = {})
{
    OPSIM_TAKES(ReduceSum, T, float);
    opsim::ReduceAxis(opsim::ops::kReduceSumAxis, dstTensor, srcTensor, sharedTmpBuffer,
                      opsim::ByPattern<T, pattern>(srcShape, srcInnerPad, isReuseSource), at);
}

template <typename T, typename pattern, bool isReuseSource = false>
void ReduceSum(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const uint32_t srcShape[],
               bool srcInnerPad, opsim::SourceLine at = {})
{
    ReduceSum<T, pattern, isReuseSource>(dstTensor, srcTensor, LocalTensor<uint8_t>(), srcShape, srcInnerPad, at);
}

template <typename T, typename pattern, bool isReuseSource = false>
void ReduceMax(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const uint32_t srcShape[], bool srcInnerPad,
               opsim::SourceLine at = {})
{
    OPSIM_TAKES(ReduceMax, T, half, float);
    opsim::ReduceAxis(opsim::ops::kReduceMaxAxis, dstTensor, srcTensor, sharedTmpBuffer,
                      opsim::ByPattern<T, pattern>(srcShape, srcInnerPad, isReuseSource), at);
}

template <typename T, typename pattern, bool isReuseSource = false>
void ReduceMax(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const uint32_t srcShape[],
               bool srcInnerPad, opsim::SourceLine at = {})
{
    ReduceMax<T, pattern, isReuseSource>(dstTensor, srcTensor, LocalTensor<uint8_t>(), srcShape, srcInnerPad, at);
}

template <typename T, typename pattern, bool isReuseSource = false>
void ReduceMin(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const uint32_t srcShape[], bool srcInnerPad,
               opsim::SourceLine at = {})
{
    OPSIM_TAKES(ReduceMin, T, half, float);
    opsim::ReduceAxis(opsim::ops::kReduceMinAxis, dstTensor, srcTensor, sharedTmpBuffer,
                      opsim::ByPattern<T, pattern>(srcShape, srcInnerPad, isReuseSource), at);
}

template <typename T, typename pattern, bool isReuseSource = false>
void ReduceMin(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const uint32_t srcShape[],
               bool srcInnerPad, opsim::SourceLine at = {})
{
    ReduceMin<T, pattern, isReuseSource>(dstTensor, srcTensor, LocalTensor<uint8_t>(), srcShape, srcInnerPad, at);
}

template <typename T, typename pattern, bool isReuseSource = false>
void ReduceProd(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
                const LocalTensor<uint8_t>& sharedTmpBuffer, const uint32_t srcShape[], bool srcInnerPad,
                opsim::SourceLine at = {})
{
    OPSIM_TAKES(ReduceProd, T, float);
    opsim::ReduceAxis(opsim::ops::kReduceProd, dstTensor, srcTensor, sharedTmpBuffer,
                      opsim::ByPattern<T, pattern>(srcShape, srcInnerPad, isReuseSource), at);
}

template <typename T, typename pattern, bool isReuseSource = false>
void ReduceProd(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const uint32_t srcShape[],
                bool srcInnerPad, opsim::SourceLine at = {})
{
    ReduceProd<T, pattern, isReuseSource>(dstTensor, srcTensor, LocalTensor<uint8_t>(), srcShape, srcInnerPad, at);
}

template <typename T, typename pattern, bool isReuseSource = false>
void ReduceMean(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
                const LocalTensor<uint8_t>& sharedTmpBuffer, const uint32_t srcShape[], bool srcInnerPad,
                opsim::SourceLine at = {})
{
    OPSIM_TAKES(ReduceMean, T, float);
    opsim::ReduceAxis(opsim::ops::kReduceMean, dstTensor, srcTensor, sharedTmpBuffer,
                      opsim::ByPattern<T, pattern>(srcShape, srcInnerPad, isReuseSource), at);
}

template <typename T, typename pattern, bool isReuseSource = false>
void ReduceMean(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const uint32_t srcShape[],
                bool srcInnerPad, opsim::SourceLine at = {})
{
    ReduceMean<T, pattern, isReuseSource>(dstTensor, srcTensor, LocalTensor<uint8_t>(), srcShape, srcInnerPad, at);
}

template <typename T, typename pattern, bool isReuseSource = false>
void ReduceAny(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const uint32_t srcShape[], bool srcInnerPad,
               opsim::SourceLine at = {})
{
    OPSIM_TAKES(ReduceAny, T, uint8_t, float);
    opsim::ReduceAxis(opsim::ops::kReduceAny, dstTensor, srcTensor, sharedTmpBuffer,
                      opsim::ByPattern<T, pattern>(srcShape, srcInnerPad, isReuseSource), at);
}

template <typename T, typename pattern, bool isReuseSource = false>
void ReduceAny(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const uint32_t srcShape[],
               bool srcInnerPad, opsim::SourceLine at = {})
{
    ReduceAny<T, pattern, isReuseSource>(dstTensor, srcTensor, LocalTensor<uint8_t>(), srcShape, srcInnerPad, at);
}

template <typename T, typename pattern, bool isReuseSource = false>
void ReduceAll(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const uint32_t srcShape[], bool srcInnerPad,
               opsim::SourceLine at = {})
{
    OPSIM_TAKES(ReduceAll, T, uint8_t, float);
    opsim::ReduceAxis(opsim::ops::kReduceAll, dstTensor, srcTensor, sharedTmpBuffer,
                      opsim::ByPattern<T, pattern>(srcShape, srcInnerPad, isReuseSource), at);
}

template <typename T, typename pattern, bool isReuseSource = false>
void ReduceAll(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const uint32_t srcShape[],
               bool srcInnerPad, opsim::SourceLine at = {})
{
    ReduceAll<T, pattern, isReuseSource>(dstTensor, srcTensor, LocalTensor<uint8_t>(), srcShape, srcInnerPad, at);
}

template <typename T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const LocalTensor<uint8_t>& sharedTmpBuffer,
         const SumParams& params, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Sum, T, half, float);
    opsim::ReduceAxis(opsim::ops::kSum, dstTensor, srcTensor, sharedTmpBuffer,
                      {params.outter, params.n, params.inner, true, false, opsim::kDTypeOf<T>}, at);
}

template <typename T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const SumParams& params,
         opsim::SourceLine at = {})
{
    Sum(dstTensor, srcTensor, LocalTensor<uint8_t>(), params, at);
}

template <typename T, typename accType = T, bool isReuseSource = false, bool isBasicBlock = false,
          int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const LocalTensor<uint8_t>& sharedTmpBuffer,
          const MeanParams& params, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Mean, T, half, float);
    static_assert(opsim::kIsOneOf<accType, T, float>, "Mean accumulates in the type of its operands or in float");
    opsim::ReduceAxis(opsim::ops::kMean, dstTensor, srcTensor, sharedTmpBuffer,
                      {params.outter, params.n, params.inner, true, false, opsim::kDTypeOf<accType>}, at);
}

template <typename T, typename accType = T, bool isReuseSource = false, bool isBasicBlock = false,
          int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const MeanParams& params,
          opsim::SourceLine at = {})
{
    Mean<T, accType>(dstTensor, srcTensor, LocalTensor<uint8_t>(), params, at);
}

template <typename T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dstTensor, const LocalTensor<T>& src0Tensor, const LocalTensor<T>& src1Tensor,
                  const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount, opsim::SourceLine at = {})
{
    OPSIM_TAKES(ReduceXorSum, T, int16_t);
    opsim::Issue({&opsim::ops::kReduceXorSum,
                  at,
                  opsim::OperandOf(dstTensor),
                  {opsim::OperandOf(src0Tensor), opsim::OperandOf(src1Tensor)},
                  opsim::SharedTmpBuffer(sharedTmpBuffer),
                  opsim::FirstElements(calCount),
                  0,
                  {isReuseSource}});
}

template <typename T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dstTensor, const LocalTensor<T>& src0Tensor, const LocalTensor<T>& src1Tensor,
                  uint32_t calCount, opsim::SourceLine at = {})
{
    ReduceXorSum<T, isReuseSource>(dstTensor, src0Tensor, src1Tensor, LocalTensor<uint8_t>(), calCount, at);
}

}  // namespace AscendC
