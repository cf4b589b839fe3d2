// Which tiles of the result a block computes, and in what order.
#pragma once

#include "kernel_operator.h"
#include "product/layout.h"

namespace Product {

__aicore__ inline uint32_t AtMost(uint64_t value, uint32_t limit) { return value < limit ? value : limit; }
__aicore__ inline uint32_t Padded(uint32_t length) { return (length + kFractal - 1) / kFractal * kFractal; }

struct Tile {
    uint64_t row;
    uint64_t column;
    uint32_t rows;
    uint32_t columns;
};

// The blocks take tiles in turn, down each column of a band of rows. The tiles of one moment then share few rows of A
// and columns of B, and the band's rows of A stay in L2.
class Walk {
public:
    __aicore__ inline void Init(const TilingData& tiling, uint32_t block)
    {
        tiling_ = tiling;
        block_ = block;
        blocks_ = AscendC::GetBlockNum();
        down_ = (tiling.m + tiling.tileRows - 1) / tiling.tileRows;
        across_ = (tiling.n + tiling.tileColumns - 1) / tiling.tileColumns;
    }

    __aicore__ inline bool Has(uint64_t turn) const { return turn * blocks_ + block_ < down_ * across_; }

    __aicore__ inline Tile At(uint64_t turn) const
    {
        const uint64_t index = turn * blocks_ + block_;
        const uint64_t top = index / (kBandTiles * across_) * kBandTiles;
        const uint64_t within = index - top * across_;
        const uint32_t height = AtMost(down_ - top, kBandTiles);
        const uint64_t row = (top + within % height) * tiling_.tileRows;
        const uint64_t column = within / height * tiling_.tileColumns;
        return {row, column, AtMost(tiling_.m - row, tiling_.tileRows),
                AtMost(tiling_.n - column, tiling_.tileColumns)};
    }

private:
    static constexpr uint32_t kBandTiles = 8;

    TilingData tiling_;
    uint64_t block_ = 0;
    uint64_t blocks_ = 0;
    uint64_t down_ = 0;
    uint64_t across_ = 0;
};

}  // namespace Product
