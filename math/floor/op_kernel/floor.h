#pragma once

#include "elementwise/loop.h"
#include "floor_tiling_data.h"

namespace NsFloor {

struct Formula {
    __aicore__ inline static void Compute(const Elementwise::Tile<float, FloorBuffers>& tile)
    {
        AscendC::Cast(tile.y, tile.x[0], AscendC::RoundMode::CAST_FLOOR, tile.count);
    }
};

}  // namespace NsFloor
