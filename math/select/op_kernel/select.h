#pragma once

#include "broadcasting/loop.h"
#include "select_tiling_data.h"

namespace NsSelect {

using Broadcasting::Tensor;

struct Formula {
    template <typename T>
    __aicore__ inline static void Compute(Tensor<T> y, Tensor<half> condition, Tensor<T> x1, Tensor<T> x2,
                                          const Broadcasting::Tile<T, SelectBuffers>& tile)
    {
        AscendC::CompareScalar(tile.mask, condition, half(0), AscendC::CMPMODE::NE, tile.count);
        Lanes::Select(y, tile.mask, x1, x2, tile.count, tile.work);
    }
};

}  // namespace NsSelect
