// The temporary space of the softmax, normalisation and quantisation APIs, TopK and DropOut: what tiling is told, and
// what kernels are held to. The figures are those of the toolkit for the Atlas A2.
#pragma once

#include "opsim/scratch_sizes.h"

namespace opsim::scratch {

// From one row at a time to all at once.
constexpr Sizes ByRows(uint64_t rows, uint64_t rowBytes) { return {rowBytes, rows * rowBytes}; }

// A row of a softmax takes copies of itself as floats, blocks of statistics, and a repeat to reduce in.
constexpr Sizes SoftMaxRows(Matrix m, uint32_t copies, uint32_t statistics, uint32_t typeSize)
{
    return ByRows(m.rows, (copies * m.columns + statistics * PerBlock(typeSize)) * kFloat + kRepeat);
}

constexpr Sizes SoftMax(Matrix m, uint32_t typeSize) { return SoftMaxRows(m, 1, 1, typeSize); }

constexpr Sizes SoftMaxGrad(Matrix m, uint32_t typeSize, bool isFront)
{
    return typeSize == 2 ? SoftMaxRows(m, 3, 2, typeSize) : SoftMaxRows(m, 1, isFront ? 1 : 2, typeSize);
}

constexpr Sizes SoftMaxFlash(Matrix m, uint32_t sumTypeSize, bool isUpdate)
{
    return isUpdate ? ByRows(m.rows, (2 * m.columns + 4 * PerBlock(sumTypeSize)) * kFloat) : SoftMax(m, sumTypeSize);
}

constexpr Sizes SoftMaxFlashV3(Matrix m) { return SoftMaxRows(m, 2, 5, kFloat); }

constexpr uint64_t SoftMaxFlashV2Row(uint64_t columns, uint32_t typeSize, uint32_t sumTypeSize, bool inBasicBlocks)
{
    const bool widens = typeSize == 2;
    return SoftMaxRows({1, columns}, widens, widens && !inBasicBlocks ? 2 : 1, sumTypeSize).least +
           (inBasicBlocks && columns == 1024 ? kRepeat : 0);
}

// Basic blocks go eight rows at a time, and hold fewer than 16,384 elements. A broadcast output goes by blocks of rows.
constexpr Sizes SoftMaxFlashV2(Matrix m, uint32_t typeSize, uint32_t sumTypeSize, bool isBasicBlock,
                               bool broadcastsOutput)
{
    const bool wholeRepeats = isBasicBlock && m.columns % 64 == 0;
    const bool wholeBlocks = wholeRepeats && m.rows % 8 == 0;
    const uint64_t fewestRows = broadcastsOutput ? Min(PerBlock(typeSize), m.rows) : wholeRepeats ? 8 : 1;
    while (wholeBlocks && m.elements() >= 16384) {
        m.rows /= 2;
    }
    return {fewestRows * SoftMaxFlashV2Row(m.columns, typeSize, sumTypeSize, wholeRepeats),
            m.rows * SoftMaxFlashV2Row(m.columns, typeSize, sumTypeSize, wholeBlocks)};
}

// Also DeepNorm, and GroupNorm with a group as a row: copies of the rows, and all means and variances.
constexpr Sizes LayerNorm(Matrix m, uint32_t typeSize, bool reusesSource)
{
    const uint64_t copies = reusesSource && typeSize == kFloat ? 2 : 3;
    const uint64_t moments = 2 * InBlocks(m.rows * kFloat);
    return {copies * InBlocks(m.columns * kFloat) + moments, copies * InBlocks(m.elements() * kFloat) + moments};
}

constexpr Sizes Normalize(Matrix m, uint32_t gammaTypeSize, uint32_t typeSize)
{
    const uint64_t row = InBlocks(RoundUp(m.columns, PerBlock(typeSize)) * kFloat);
    return {Max(InBlocks(m.rows * kFloat), (gammaTypeSize == kFloat ? 2 : 4) * row),
            2 * (1 + RoundUp(m.rows, 8)) * row};
}

constexpr Sizes LayerNormWithRstd(Matrix m, uint32_t typeSize)
{
    const Sizes rest = Normalize(m, typeSize, typeSize);
    const uint64_t variances = InBlocks(m.rows * kFloat);
    return {rest.least + variances, rest.most + variances};
}

constexpr Sizes LayerNormGrad(Matrix m, uint32_t typeSize, bool reusesSource)
{
    const uint64_t row = m.columns * typeSize * (typeSize == 2 ? 9 : reusesSource ? 4 : 6);
    return {Min(m.rows, m.columns) * row, Max(m.rows, m.columns) * row};
}

constexpr Sizes LayerNormGradBeta(Matrix m, uint32_t typeSize)
{
    return ByRows(m.rows, (typeSize == 2 ? 4 : 2) * m.columns * kFloat);
}

constexpr Sizes RmsNorm(Matrix m, uint32_t typeSize)
{
    const uint64_t row = (typeSize == 2 ? 2 : 1) * m.columns * kFloat;
    return {row + kBlock, m.rows * row + RoundUp(m.rows, PerBlock(typeSize)) * kFloat};
}

// The rows are the batch, and at least a block or a repeat of each is worked on.
constexpr Sizes BatchNorm(Matrix m, uint32_t typeSize, bool isBasicBlock)
{
    const uint64_t moments = 2 * InBlocks(m.columns * kFloat);
    return {3 * m.rows * (isBasicBlock ? kRepeat : PerBlock(typeSize) * kFloat) + moments,
            3 * InBlocks(m.elements() * kFloat) + moments};
}

constexpr Sizes WelfordUpdate(uint64_t elements, uint32_t typeSize, bool reusesSource)
{
    return ByRows(Pieces(elements * kFloat, kRepeat), (typeSize == 2 ? 3 : reusesSource ? 1 : 2) * kRepeat);
}

constexpr Sizes WelfordFinalize(uint64_t elements)
{
    return {4 * kRepeat, 2 * kRepeat + 2 * Max(elements * kFloat, kRepeat)};
}

constexpr Sizes AscendQuant(uint64_t elements) { return {2 * kRepeat, Max(InBlocks(elements * 2), 2 * kRepeat)}; }

// The scales as floats, beside the rows.
constexpr Sizes AscendDequant(Matrix m)
{
    const uint64_t scales = kRepeat + kBlock + m.columns * kFloat;
    return {scales + m.columns * kFloat, scales + m.elements() * kFloat};
}

// Only a result of bfloat16 goes by way of float.
constexpr Sizes AscendAntiQuant(Matrix m, uint64_t scales, bool isTransposed, bool toHalf)
{
    return toHalf         ? Sizes{}
           : scales == 1  ? Sizes{4 * kRepeat, m.elements() * kFloat}
           : isTransposed ? Sizes{scales * (kRepeat + 2 * kBlock)}
                          : Sizes{2 * scales * kFloat + m.rows * kRepeat};
}

constexpr Sizes DropOut(uint64_t elements) { return {2 * kRepeat, 2 * Max(elements * kFloat, kRepeat)}; }

// A score with its index takes 8 bytes. Long rows are merged between two lists; short ones are sorted all at once.
constexpr Sizes TopK(Matrix m, bool hasShortRows, bool isGivenIndices, bool takesLargest)
{
    const uint64_t index = isGivenIndices ? 0 : 4;
    return {hasShortRows ? m.elements() * (8 + index + (takesLargest ? 0 : kFloat)) + 2 * kBlock
                         : m.columns * (16 + index)};
}

}  // namespace opsim::scratch
