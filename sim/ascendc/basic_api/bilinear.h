// Interpolation: weighted sums of gathered blocks.
#pragma once

#include "basic_api/repeat_params.h"
#include "basic_api/tensor.h"

namespace opsim {

namespace ops {
extern const Operation kBilinearInterpolation;
}

}  // namespace opsim

namespace AscendC {

template <typename T, OPSIM_MASK_TYPE>
OPSIM_API void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                                     const LocalTensor<uint32_t>& src0Offset, const LocalTensor<T>& src1, Mask mask,
                                     uint8_t hRepeat, bool repeatMode, uint16_t dstBlkStride, uint16_t vROffset,
                                     uint8_t vRepeat, const LocalTensor<uint8_t>& sharedTmpBuffer)
{
    using opsim::OperandOf;
    OPSIM_TAKES(BilinearInterpolation, T);
    opsim::Issue({&opsim::ops::kBilinearInterpolation,
                  OPSIM_CALLER,
                  OperandOf(dst, dstBlkStride, vROffset / ONE_BLK_HALF_NUM),
                  {OperandOf(src0), OperandOf(src0Offset), OperandOf(src1)},
                  OperandOf(sharedTmpBuffer),
                  opsim::MaskedElements<T>(mask, vRepeat),
                  0,
                  opsim::Interpolation{hRepeat, repeatMode, vROffset}});
}

}  // namespace AscendC
