// The kernel of a plain matrix product, which runs on the cube cores alone.
#pragma once

#include "product/cube.h"

namespace Product {

template <typename T>
class Loop {
public:
    __aicore__ inline void Init(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR y, const TilingData& tiling)
    {
        cube_.Init(pipe_, a, b, bias, tiling);
        y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y), tiling.m * tiling.n);
        n_ = tiling.n;
    }

    __aicore__ inline void Process()
    {
        for (uint64_t turn = 0; cube_.Has(turn); ++turn) {
            const Tile tile = cube_.Multiply(turn);
            cube_.Store(y_[tile.row * n_ + tile.column], n_, tile);
        }
        cube_.Finish(pipe_);
    }

private:
    AscendC::TPipe pipe_;
    Cube<T> cube_;
    AscendC::GlobalTensor<T> y_;
    uint32_t n_ = 0;
};

}  // namespace Product
