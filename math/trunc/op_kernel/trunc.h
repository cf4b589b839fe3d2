#pragma once

#include "elementwise/loop.h"
#include "trunc_tiling_data.h"

namespace NsTrunc {

struct Formula {
    __aicore__ inline static void Compute(const Elementwise::Tile<float, TruncBuffers>& tile)
    {
        AscendC::Cast(tile.y, tile.x[0], AscendC::RoundMode::CAST_TRUNC, tile.count);
    }
};

}  // namespace NsTrunc
