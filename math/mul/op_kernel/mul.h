#pragma once

#include "broadcasting/loop.h"
#include "mul_tiling_data.h"

namespace NsMul {

using Broadcasting::Tensor;

struct Formula {
    template <typename T>
    __aicore__ inline static void Compute(Tensor<T> y, Tensor<T> x1, Tensor<T> x2,
                                          const Broadcasting::Tile<T, MulBuffers>& tile)
    {
        Lanes::Mul(y, x1, x2, tile.count, tile.work);
    }
};

}  // namespace NsMul
