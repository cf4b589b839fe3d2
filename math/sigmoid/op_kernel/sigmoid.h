#pragma once

#include "elementwise/loop.h"
#include "sigmoid_tiling_data.h"

struct SigmoidFormula {
    __aicore__ inline static void Compute(const Elementwise::Tile<float, SigmoidBuffers>& tile)
    {
        // e^x / (e^x + 1) needs no tile of ones. It is 1 long before e^x overflows.
        AscendC::Mins(tile.x[0], tile.x[0], 64.0F, tile.count);
        AscendC::Exp(tile.x[0], tile.x[0], tile.count);
        AscendC::Adds(tile.y, tile.x[0], 1.0F, tile.count);
        AscendC::Div(tile.y, tile.x[0], tile.y, tile.count);
    }
};
