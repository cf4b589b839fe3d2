// The loads of a base block from the L1 into the L0A or the L0B, for each type and way round.
#include "basic_api/data_copy.h"
#include "cube/load_calls.h"
#include "cube/matmul/feed.h"
#include "cube/matmul/rules.h"

namespace opsim::mm {
namespace {

constexpr uint32_t kIndexRowBytes = 8;  // for the 32 values of a fractal's row

AscendC::LoadData2DParams InARow(uint32_t fractals)
{
    AscendC::LoadData2DParams params;
    params.repeatTimes = fractals;
    params.srcStride = 1;
    return params;
}

AscendC::LoadData2dTransposeParams Squares(uint32_t count, uint32_t srcStride, uint32_t dstGap, uint32_t dstFracGap)
{
    AscendC::LoadData2dTransposeParams params;
    params.repeatTimes = count;
    params.srcStride = srcStride;
    params.dstGap = dstGap;
    params.dstFracGap = dstFracGap;
    return params;
}

}  // namespace

uint64_t BytesOfSparseIndex(const Cut& b) { return b.along * DivideUp(b.k, C0Of(b.dtype)) * kIndexRowBytes; }

// The element so far into the tile's block.
Operand Feed::At(const Tile& tile, uint32_t along, uint32_t k) const
{
    const uint64_t row = cut_.rowsRunAlongK ? tile.along + along : tile.k + k;
    const uint64_t column = cut_.rowsRunAlongK ? tile.k + k : tile.along + along;
    const uint32_t c0 = C0Of(cut_.dtype);
    if (column % c0 != 0) {
        Refuse(kArgument, flags_.at, "a base block of %s, which lies in the L1, begins within a fractal of %u columns",
               isA_ ? "A" : "B", c0);
    }
    return {Advance(tile.address, (column / c0 * tile.rows + row) * kBlockBytes), cut_.dtype};
}

void Feed::LoadA(const Address& to, const Tile& tile, uint32_t m, uint32_t k)
{
    const Operand dst = {to, cut_.dtype};
    const Operand src = {tile.address, cut_.dtype};
    const uint32_t c0 = C0Of(cut_.dtype);
    if (cut_.isVector) {
        LoadFractals(dst, At(tile, 0, 0), InARow(DivideUp(BytesIn(k, cut_.dtype), kFractalBytes)), flags_.at);
    } else if (cut_.rowsRunAlongK) {
        LoadTile(dst, At(tile, 0, 0), {tile.rows, 0, 0, m, k, false}, flags_.at);
    } else if (c0 <= kSide) {
        LoadTile(dst, src, {tile.rows, tile.k, tile.along, k, m, true}, flags_.at);
    } else {
        const uint32_t squares = DivideUp(k, c0);
        for (uint32_t first = 0; first < m; first += c0) {
            LoadSquaresTransposed({Advance(to, first / kSide * squares * kFractalBytes), cut_.dtype},
                                  At(tile, first, 0), Squares(squares, 1, 0, squares - 1), flags_.at);
        }
    }
}

void Feed::LoadB(const Address& to, const Tile& tile, uint32_t n, uint32_t k)
{
    const uint32_t c0 = C0Of(cut_.dtype);
    const uint32_t across = DivideUp(n, kSide);
    if (!cut_.rowsRunAlongK && c0 <= kSide) {
        return LoadTile({to, cut_.dtype}, {tile.address, cut_.dtype}, {tile.rows, tile.k, tile.along, k, n, true},
                        flags_.at);
    }
    if (cut_.rowsRunAlongK && tile.rows == across * kSide) {
        return LoadFractals({to, cut_.dtype}, At(tile, 0, 0), InARow(across * DivideUp(k, c0)), flags_.at);
    }
    for (uint32_t first = 0; first < k; first += c0) {
        const Operand dst = {Advance(to, first / c0 * across * kFractalBytes), cut_.dtype};
        if (cut_.rowsRunAlongK) {
            LoadFractals(dst, At(tile, 0, first), InARow(across), flags_.at);
            continue;
        }
        // The last square may reach into the next row of fractals, which the next load then overwrites.
        if (first > 0 && across * kSide % c0 != 0) {
            DrainPipe(PIPE_MTE1, flags_.at);
        }
        LoadSquaresTransposed(dst, At(tile, 0, first), Squares(DivideUp(n, c0), tile.rows / c0, c0 / kSide - 1, 0),
                              flags_.at);
    }
}

// The index has a small fractal for each of B's.
void Feed::LoadSparseB(const Address& to, const Tile& tile, const Window& window)
{
    const uint32_t c0 = C0Of(cut_.dtype);
    const uint32_t across = DivideUp(window.countAlong, kSide);
    const uint32_t strips = DivideUp(window.countK, c0);
    const uint32_t stripBytes = across * kSide * kIndexRowBytes;
    index_.TurnToNext(0, 1);
    const Address& index = index_.current().address;
    for (uint32_t strip = 0; strip < strips; ++strip) {
        const uint64_t first = (window.k / c0 + strip) * product_->indexRows + window.along;
        CopyBlocks({Advance(index, strip * stripBytes), DType::Uint8},
                   {Advance(product_->index, first * kIndexRowBytes), DType::Uint8},
                   {1, stripBytes / kBlockBytes, 0, 0}, flags_.at);
    }
    index_.Filled();
    for (uint32_t strip = 0; strip < strips; ++strip) {
        LoadSparse({Advance(to, strip * across * kFractalBytes), cut_.dtype}, At(tile, 0, strip * c0),
                   {Advance(index, strip * stripBytes), DType::Uint8}, InARow(across), flags_.at);
    }
}

}  // namespace opsim::mm
