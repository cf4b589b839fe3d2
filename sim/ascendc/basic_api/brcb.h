// Block broadcast: each element over a block.
#pragma once

#include "basic_api/repeat_params.h"
#include "basic_api/tensor.h"

namespace opsim::ops {
extern const Operation kBrcb;
}

namespace AscendC {

struct BrcbRepeatParams {
    constexpr BrcbRepeatParams() = default;
    constexpr BrcbRepeatParams(uint16_t dstBlock, uint16_t dstRepeat) : dstBlkStride(dstBlock), dstRepStride(dstRepeat)
    {
    }

    uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
    uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;
    uint32_t blockNumber = DEFAULT_BLK_NUM;  // without effect
};

template <typename T>
OPSIM_API void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeatTime,
                    const BrcbRepeatParams& params)
{
    opsim::Issue({&opsim::ops::kBrcb,
                  OPSIM_CALLER,
                  opsim::OperandOf(dst, params.dstBlkStride, params.dstRepStride),
                  {opsim::OperandOf(src)},
                  {},
                  {opsim::Lanes::Form::Bits, repeatTime}});
}

}  // namespace AscendC
