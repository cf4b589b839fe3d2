// Where a tile lies in the tensor, and how its layout places it in the UB.
#pragma once

#include "along_axis/copies.h"

namespace AlongAxis {

struct Tile {
    uint64_t offset;    // of its first element
    uint64_t position;  // of that element in its line
    // Its share of outer, length and inner.
    uint32_t slabs;
    uint32_t positions;
    uint32_t columns;
    // The matrix that the formula computes on.
    uint32_t rows;
    uint32_t width;
    uint32_t elements;
};

template <typename Buffers>
__aicore__ inline bool InRows(const TilingData& tiling)
{
    return Buffers::kHasRows && tiling.layout == kRows;
}

// Sets all that depends on the tile's positions.
template <typename Buffers>
__aicore__ inline void SetPositions(Tile& tile, uint32_t positions, const TilingData& tiling)
{
    const bool inRows = InRows<Buffers>(tiling);
    const bool wrapped = tiling.layout == kWrapped;
    tile.positions = positions;
    tile.rows = inRows ? tile.slabs : wrapped ? (positions + tiling.segments - 1) / tiling.segments : positions;
    tile.width = inRows ? tiling.pitch : wrapped ? tile.columns * tiling.lanes : tiling.values;
    tile.elements = tile.rows * tile.width - (inRows ? tile.width - positions : 0);
}

// The whole slabs in each lane of a packed tile.
__aicore__ inline uint32_t SlabsPerLane(const TilingData& tiling)
{
    return tiling.layout == kPacked ? tiling.slabs / tiling.lanes : 1;
}

template <typename Buffers>
__aicore__ inline Pieces PiecesOf(const Tile& tile, const TilingData& tiling)
{
    const uint64_t slab = tiling.length * tiling.inner;
    const Spacing slabs{tile.slabs, slab, tiling.pitch};
    const Spacing one{1, 0, 0};
    if (tiling.layout == kPacked) {
        return InLanes(one, tile.slabs * slab, SlabsPerLane(tiling) * slab, tiling.pitch);
    }
    if (tiling.layout == kWrapped) {
        return InLanes(slabs, tile.positions * tile.columns, tile.rows * tile.columns, tiling.slabs * tiling.pitch);
    }
    return InRows<Buffers>(tiling) ? Pieces{one, slabs, tile.positions, 0}
                                   : Pieces{slabs, {tile.positions, tiling.inner, tile.width}, tile.columns, 0};
}

}  // namespace AlongAxis
