#pragma once

#include "elementwise/loop.h"
#include "sigmoid_tiling_data.h"

struct SigmoidFormula {
    __aicore__ inline static void Compute(const Elementwise::Tile<float, SigmoidBuffers>& tile)
    {
        AscendC::Muls(tile.x[0], tile.x[0], -1.0F, tile.count);
        AscendC::Exp(tile.x[0], tile.x[0], tile.count);
        AscendC::Adds(tile.x[0], tile.x[0], 1.0F, tile.count);
        // Reciprocal gives only eight bits.
        AscendC::Duplicate(tile.y, 1.0F, tile.count);
        AscendC::Div(tile.y, tile.y, tile.x[0], tile.count);
    }
};
