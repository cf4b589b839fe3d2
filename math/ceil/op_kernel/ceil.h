#pragma once

#include "elementwise/loop.h"
#include "ceil_tiling_data.h"

namespace NsCeil {

struct Formula {
    __aicore__ inline static void Compute(const Elementwise::Tile<float, CeilBuffers>& tile)
    {
        AscendC::Cast(tile.y, tile.x[0], AscendC::RoundMode::CAST_CEIL, tile.count);
    }
};

}  // namespace NsCeil
