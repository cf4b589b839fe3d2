#pragma once

#include "broadcasting/loop.h"
#include "less_tiling_data.h"

struct LessFormula {
    template <typename T>
    __aicore__ inline static void Compute(Lanes::Tensor<half> y, Lanes::Tensor<T> x1, Lanes::Tensor<T> x2,
                                          const Broadcasting::Tile<T, LessBuffers>& tile)
    {
        Lanes::Less(tile.mask, x1, x2, tile.count, tile.work);
        AscendC::Duplicate(y, half(1), tile.count);
        AscendC::Select(y, tile.mask, y, half(0), AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, tile.count);
    }
};
