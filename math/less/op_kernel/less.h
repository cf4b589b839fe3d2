#pragma once

#include "broadcasting/loop.h"
#include "less_tiling_data.h"

namespace NsLess {

using Broadcasting::Tensor;

struct Formula {
    template <typename T>
    __aicore__ inline static void Compute(Tensor<half> y, Tensor<T> x1, Tensor<T> x2,
                                          const Broadcasting::Tile<T, LessBuffers>& tile)
    {
        Lanes::Less(tile.mask, x1, x2, tile.count, tile.work);
        AscendC::Duplicate(y, half(1), tile.count);
        AscendC::Select(y, tile.mask, y, half(0), AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, tile.count);
    }
};

}  // namespace NsLess
