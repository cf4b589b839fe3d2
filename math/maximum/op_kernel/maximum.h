#pragma once

#include "broadcasting/loop.h"
#include "maximum_tiling_data.h"

struct MaximumFormula {
    template <typename T>
    __aicore__ inline static void Compute(Lanes::Tensor<T> y, Lanes::Tensor<T> x1, Lanes::Tensor<T> x2,
                                          const Broadcasting::Tile<T, MaximumBuffers>& tile)
    {
        Lanes::Max(y, x1, x2, tile.count, tile.work);
    }
};
