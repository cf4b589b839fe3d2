// Padding: of rows to whole blocks, and its removal.
#pragma once

#include "adv_api/shared_tmp_buffer.h"
#include "kernel_tiling/kernel_tiling.h"

namespace opsim {

namespace ops {
extern const Operation kPad, kUnPad;
}

}  // namespace opsim

namespace AscendC {

struct PadParams {
    constexpr PadParams() = default;
    constexpr PadParams(uint16_t left, uint16_t right, int32_t value) : leftPad(left), rightPad(right), padValue(value)
    {
    }

    uint16_t leftPad = 0;
    uint16_t rightPad = 0;
    int32_t padValue = 0;
};

struct UnPadParams {
    constexpr UnPadParams() = default;
    constexpr UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}

    uint16_t leftPad = 0;  // has no effect, as on the device
    uint16_t rightPad = 0;
};

template <typename T>
OPSIM_API void Pad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const PadParams& params,
                   const LocalTensor<uint8_t>& sharedTmpBuffer, const PadTiling& tiling)
{
    opsim::Issue(
        {&opsim::ops::kPad,
         OPSIM_CALLER,
         opsim::OperandOf(dstTensor),
         {opsim::OperandOf(srcTensor)},
         opsim::SharedTmpBuffer(sharedTmpBuffer),
         {},
         opsim::ToBits(static_cast<T>(params.padValue)),
         opsim::RowPadding{tiling.srcHeight, tiling.srcWidth, params.rightPad, params.leftPad, tiling.srcOriWidth}});
}

template <typename T>
OPSIM_API void Pad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const PadParams& params,
                   const PadTiling& tiling)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    Pad(dstTensor, srcTensor, params, LocalTensor<uint8_t>(), tiling);
}

template <typename T>
OPSIM_API void UnPad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const UnPadParams& params,
                     const UnPadTiling& tiling)
{
    opsim::Issue({&opsim::ops::kUnPad,
                  OPSIM_CALLER,
                  opsim::OperandOf(dstTensor),
                  {opsim::OperandOf(srcTensor)},
                  {},
                  {},
                  0,
                  opsim::RowPadding{tiling.srcHeight, tiling.srcWidth, params.rightPad}});
}

template <typename T>
OPSIM_API void UnPad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const UnPadParams& params,
                     const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, const UnPadTiling& tiling)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    UnPad(dstTensor, srcTensor, params, tiling);
}

}  // namespace AscendC
