// Dropout: by a mask of bytes or of bits.
#pragma once

#include "adv_api/rows.h"

namespace opsim::ops {
extern const Operation kDropOut;
}

namespace AscendC {

struct DropOutShapeInfo {
    uint32_t firstAxis = 0;
    uint32_t srcLastAxis = 0;
    uint32_t maskLastAxis = 0;
};

// Modes 1 and 2 have a byte for each element, 3 and 4 a bit. The mask's rows are padded in 1 and 4; 0 goes by the
// shape.
template <typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
OPSIM_API void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask,
                       const LocalTensor<uint8_t>& tmp, float keepProb, const DropOutShapeInfo& info)
{
    using namespace opsim;
    OPSIM_TAKES(DropOut, T);
    static_assert(dropOutMode <= 4, "DropOut has the modes 0 to 4");
    const bool bits = dropOutMode == 0 ? info.maskLastAxis < info.srcLastAxis : dropOutMode >= 3;
    const uint32_t n = info.srcLastAxis;
    const uint32_t used = bits ? (n + 7) / 8 : n;
    const uint32_t pitch = dropOutMode == 2 || dropOutMode == 3 ? used : info.maskLastAxis;
    const float gain = static_cast<T>(1 / keepProb);
    IssueRows(opsim::ops::kDropOut, tmp, OPSIM_CALLER,
              RowCall{info.firstAxis,
                      {RowsOf("dstLocal", dst, n, n)},
                      {RowsOf("srcLocal", src, n, n), RowsOf("maskLocal", mask, used, pitch)},
                      {{"firstAxis", info.firstAxis, 1}, {"srcLastAxis", n, 1}, {"maskLastAxis", pitch, used}},
                      3,
                      true}
                  .Needing(bits ? scratch::Sizes{isInitBitMode ? 0 : kRepeatBytes} : scratch::DropOut(n)),
              [&](RowResults y, RowSources x) {
                  for (uint32_t i = 0; i < n; ++i) {
                      // A byte is a factor, so a dropped infinity gives NaN.
                      y[0][i] = (!bits                                             ? x[0][i] * x[1][i]
                                 : static_cast<uint32_t>(x[1][i / 8]) >> i % 8 & 1 ? x[0][i]
                                                                                   : 0) *
                                gain;
                  }
              });
}

template <typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
OPSIM_API void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask,
                       float keepProb, const DropOutShapeInfo& info)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    DropOut<T, isInitBitMode, dropOutMode>(dst, src, mask, LocalTensor<uint8_t>(), keepProb, info);
}

}  // namespace AscendC
