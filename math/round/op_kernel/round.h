#pragma once

#include "elementwise/loop.h"
#include "round_tiling_data.h"

namespace NsRound {

struct Formula {
    float scale;
    bool toTens;

    // It divides by the scale, since the reciprocal is inexact. CAST_ROUND would round halves away from zero.
    __aicore__ inline void Compute(const Elementwise::Tile<float, RoundBuffers>& tile) const
    {
        const AscendC::LocalTensor<float>& x = tile.x[0];
        if (scale == 1.0F) {
            AscendC::Cast(tile.y, x, AscendC::RoundMode::CAST_RINT, tile.count);
        } else if (toTens) {
            AscendC::Duplicate(tile.y, scale, tile.count);
            AscendC::Div(tile.y, x, tile.y, tile.count);
            AscendC::Cast(x, tile.y, AscendC::RoundMode::CAST_RINT, tile.count);
            AscendC::Muls(tile.y, x, scale, tile.count);
        } else {
            AscendC::Muls(tile.y, x, scale, tile.count);
            AscendC::Cast(x, tile.y, AscendC::RoundMode::CAST_RINT, tile.count);
            AscendC::Duplicate(tile.y, scale, tile.count);
            AscendC::Div(tile.y, x, tile.y, tile.count);
        }
    }
};

}  // namespace NsRound
