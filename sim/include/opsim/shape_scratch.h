// The temporary space of the reductions, CumSum, Broadcast, Select and Pad: what tiling is told, and what kernels are
// held to. The figures are those of the toolkit for the Atlas A2.
#pragma once

#include "opsim/scratch_sizes.h"

namespace opsim::scratch {

// What is left of `count` terms once the surplus over a power of two, or else one half, is folded onto the rest.
constexpr uint64_t AfterFirstFold(uint64_t count)
{
    return count <= 2 ? 1 : uint64_t{1} << (63 - __builtin_clzll(count - 1));
}

// As the queries count it along a row. They do not halve a lone one.
constexpr uint64_t FoldedColumns(Matrix m) { return AfterFirstFold(m.columns + (m.rows > 1 ? 0 : 1)); }

struct Reduction {
    Matrix m;
    uint32_t typeSize;
    bool alongRows;
    bool reusesSource;
};

constexpr Sizes DownColumns(Reduction r)
{
    return {r.reusesSource ? 0 : AfterFirstFold(r.m.rows) * InBlocks(r.m.columns * r.typeSize)};
}

// Also ReduceMean.
constexpr Sizes ReduceSum(Reduction r)
{
    return !r.alongRows
               ? DownColumns(r)
               : Sizes{r.reusesSource || r.m.columns * kFloat <= kRepeat ? 0 : r.m.rows * FoldedColumns(r.m) * kFloat};
}

// Also ReduceMin. Each row is folded into a block or a repeat.
constexpr Sizes ReduceMax(Reduction r)
{
    const uint64_t row = r.m.columns * r.typeSize;
    return !r.alongRows ? DownColumns(r)
                        : Sizes{r.reusesSource || row <= kBlock ? 0 : r.m.rows * (row < kRepeat ? kBlock : kRepeat)};
}

constexpr Sizes ReduceProd(Reduction r)
{
    const uint64_t folds = Max(FoldedColumns(r.m) * kFloat, kBlock) + r.m.rows * kBlock;
    return !r.alongRows ? DownColumns(r) : Sizes{kRepeat + (r.reusesSource ? 0 : folds)};
}

// Also ReduceAll. A row of bytes is widened to half.
constexpr Sizes ReduceAny(Reduction r)
{
    return r.typeSize == 1 && r.alongRows ? Sizes{2 * InBlocks(r.m.columns) + r.m.rows * kBlock} : ReduceMax(r);
}

constexpr Sizes ReduceXorSum(uint64_t elements, uint32_t typeSize, bool reusesSource)
{
    return {(reusesSource ? 2 : 3) * Max(elements * typeSize, kRepeat)};
}

// One partial sum for each repeat.
constexpr Sizes Sum(uint64_t columns, uint32_t typeSize)
{
    return {InBlocks(Pieces(columns * typeSize, kRepeat) * typeSize)};
}

// The toolkit counts a byte for each partial sum.
constexpr Sizes Mean(uint64_t columns, uint32_t typeSize, uint32_t sumTypeSize)
{
    const bool widens = typeSize == 2 && sumTypeSize == kFloat;
    return {InBlocks(Pieces(columns * (widens ? kFloat : typeSize), kRepeat)) +
            (widens ? 2 * InBlocks(2 * columns) : 0)};
}

// Along the last axis, sixteen rows or more are transposed and back. Half is summed as float.
constexpr Sizes CumSum(Matrix m, uint32_t typeSize, bool isLastAxis)
{
    const uint64_t row = m.columns * (typeSize == 2 ? 6 : 2 * typeSize);
    return isLastAxis ? Sizes{16 * row, RoundUp(m.rows, 16) * row} : Sizes{typeSize == 2 ? m.elements() * kFloat : 0};
}

// Along the last axis: a block for each row, and the row itself where it must be trimmed to its length. Bytes go by
// way of half.
constexpr Sizes Broadcast(Matrix src, Matrix dst, uint32_t typeSize)
{
    const uint64_t widened = typeSize == 1 ? InBlocks(2 * src.elements()) + InBlocks(2 * dst.elements()) : 0;
    if (src.elements() == dst.elements() || src.elements() == 1) {
        return {typeSize == 1 ? widened + kBlock : 0};
    }
    if (src.columns != 1) {
        return {widened + kBlock};
    }
    const uint32_t size = Max(typeSize, 2);
    const uint64_t trimmed = dst.columns * size % kBlock == 0 ? 0 : InBlocks(dst.columns * size);
    return {widened + PerBlock(size) * (kBlock + trimmed),
            widened + RoundUp(dst.rows, 8) * kBlock + dst.rows * trimmed};
}

// The mask as half, 4,096 elements at a time or more, and a copy of it when it must be trimmed but not changed.
constexpr Sizes Select(Matrix m, uint64_t maskColumns, uint32_t maskTypeSize, bool reusesMask)
{
    const bool copies = !reusesMask && maskColumns != m.columns && maskColumns > 1;
    const uint64_t rest = 2 * kRepeat + (copies ? InBlocks(m.elements() * maskTypeSize) : 0);
    const uint64_t halves = Max(2 * RoundUp(m.elements(), 32), 2 * kRepeat);
    return {rest + Min(halves, 2 * 4096), rest + halves};
}

// Two blocks for each element, sixteen elements at a time or more.
constexpr Sizes Pad(Matrix m) { return {16 * 2 * kBlock, RoundUp(m.elements(), 16) * 2 * kBlock}; }

}  // namespace opsim::scratch
