// Gathers: elements or blocks by their offsets, and elements by a pattern of bits.
#pragma once

#include "basic_api/repeat_params.h"
#include "basic_api/tensor.h"

namespace opsim {

namespace ops {
extern const Operation kGather, kGatherb, kGatherMask, kGetGatheredCount;
}

}  // namespace opsim

namespace AscendC {

struct GatherRepeatParams {
    constexpr GatherRepeatParams() = default;
    constexpr GatherRepeatParams(uint8_t dstBlock, uint8_t dstRepeat) : dstRepStride(dstRepeat), dstBlkStride(dstBlock)
    {
    }

    uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;
    uint8_t dstBlkStride = DEFAULT_BLK_STRIDE;
    // Declared by CANN, and without effect.
    uint32_t blockNumber = DEFAULT_BLK_NUM;
    uint8_t src0BlkStride = DEFAULT_BLK_STRIDE, src1BlkStride = DEFAULT_BLK_STRIDE;
    uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE, src1RepStride = DEFAULT_REPEAT_STRIDE;
    bool repeatStrideMode = false, strideSizeMode = false;
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

struct GatherMaskParams {
    constexpr GatherMaskParams() = default;
    constexpr GatherMaskParams(uint8_t src0Block, uint16_t repeats, uint16_t src0Repeat, uint8_t src1Repeat)
        : src0BlockStride(src0Block), repeatTimes(repeats), src0RepeatStride(src0Repeat), src1RepeatStride(src1Repeat)
    {
    }

    uint8_t src0BlockStride = DEFAULT_BLK_STRIDE;
    uint16_t repeatTimes = 0;
    uint16_t src0RepeatStride = DEFAULT_REPEAT_STRIDE;
    uint8_t src1RepeatStride = DEFAULT_REPEAT_STRIDE;
};

}  // namespace AscendC

namespace opsim {

// The lanes hold the number of elements in each repeat, which counter mode does not bound by eight blocks. The scalar
// is the mask as given.
template <typename T>
uint64_t GatherByPattern(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, const Operand& pattern,
                         uint8_t fixedPattern, bool counted, uint32_t mask, const AscendC::GatherMaskParams& params,
                         CallSite at)
{
    const Lanes lanes = MaskedElements<T>(counted ? mask : kRepeatBytes / sizeof(ElementOf<T>), params.repeatTimes);
    return Issue({&ops::kGatherMask,
                  at,
                  OperandOf(dst),
                  {OperandOf(src, params.src0BlockStride, params.src0RepeatStride), pattern},
                  {},
                  lanes,
                  mask,
                  FixedPattern{fixedPattern}});
}

}  // namespace opsim

namespace AscendC {

template <typename T>
OPSIM_API void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
                      uint32_t srcBaseAddr, uint32_t count)
{
    opsim::Issue({&opsim::ops::kGather,
                  OPSIM_CALLER,
                  opsim::OperandOf(dst),
                  {opsim::OperandOf(src), opsim::OperandOf(srcOffset)},
                  {},
                  opsim::FirstElements(count),
                  0,
                  opsim::GatherBase{srcBaseAddr}});
}

template <typename T, OPSIM_MASK_TYPE>
OPSIM_API void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
                      uint32_t srcBaseAddr, Mask mask, uint8_t repeatTime, uint16_t dstRepStride)
{
    opsim::Issue({&opsim::ops::kGather,
                  OPSIM_CALLER,
                  opsim::OperandOf(dst, 1, dstRepStride),
                  {opsim::OperandOf(src), opsim::OperandOf(srcOffset)},
                  {},
                  opsim::MaskedElements<T>(mask, repeatTime),
                  0,
                  opsim::GatherBase{srcBaseAddr}});
}

template <typename T>
OPSIM_API void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offset,
                       uint8_t repeatTime, const GatherRepeatParams& params)
{
    const uint32_t blockStride = params.dstBlkStride == 0 ? 1 : params.dstBlkStride;
    opsim::Issue({&opsim::ops::kGatherb,
                  OPSIM_CALLER,
                  opsim::OperandOf(dst, blockStride, params.dstRepStride),
                  {opsim::OperandOf(src), opsim::OperandOf(offset)},
                  {},
                  {opsim::Lanes::Form::Bits, repeatTime}});
}

template <typename T, typename U, GatherMaskMode mode = defaultGatherMaskMode>
OPSIM_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1Pattern,
                          bool reduceMode, uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt)
{
    OPSIM_TAKES_AS("The pattern of GatherMask", GatherPattern, U);
    const opsim::Operand pattern = opsim::OperandOf(src1Pattern, 1, params.src1RepeatStride);
    rsvdCnt = opsim::GatherByPattern(dst, src0, pattern, 0, reduceMode, mask, params, OPSIM_CALLER);
}

template <typename T, GatherMaskMode mode = defaultGatherMaskMode>
OPSIM_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t src1Pattern, bool reduceMode,
                          uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt)
{
    rsvdCnt = opsim::GatherByPattern(dst, src0, {}, src1Pattern, reduceMode, mask, params, OPSIM_CALLER);
}

}  // namespace AscendC
