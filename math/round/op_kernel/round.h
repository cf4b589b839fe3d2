#pragma once

#include "elementwise/loop.h"
#include "round_tiling_data.h"

namespace NsRound {

struct Formula {
    __aicore__ inline static void Compute(const Elementwise::Tile<float, RoundBuffers>& tile)
    {
        // CAST_ROUND would round halves away from zero.
        AscendC::Cast(tile.y, tile.x[0], AscendC::RoundMode::CAST_RINT, tile.count);
    }
};

}  // namespace NsRound
