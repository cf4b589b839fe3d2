#pragma once

#include "broadcasting/loop.h"
#include "select_tiling_data.h"

struct SelectFormula {
    template <typename T>
    __aicore__ inline static void Compute(Lanes::Tensor<T> y, Lanes::Tensor<half> condition, Lanes::Tensor<T> x1,
                                          Lanes::Tensor<T> x2, const Broadcasting::Tile<T, SelectBuffers>& tile)
    {
        AscendC::CompareScalar(tile.mask, condition, half(0), AscendC::CMPMODE::NE, tile.count);
        Lanes::Select(y, tile.mask, x1, x2, tile.count, tile.work);
    }
};
