// What the host tells the kernel about the high-level APIs. Most fields that only steer CANN's own loops are left out.
#pragma once

#include <cstdint>

#include "opsim/row_scratch.h"

// Each field is F(its type, its name), and S is the usual type.
// clang-format off
#define OPSIM_SOFTMAX_FIELDS(F, S)                                                                             \
    F(S, srcM) F(S, srcK) F(S, srcSize) F(S, outMaxM) F(S, outMaxK) F(S, outMaxSize) F(S, splitM) F(S, splitK) \
    F(S, splitSize) F(S, reduceM) F(S, reduceK) F(S, reduceSize) F(S, rangeM) F(S, tailM) F(S, tailSplitSize)  \
    F(S, tailReduceSize)
#define OPSIM_NORM_FIELDS(F, S) F(S, bLength) F(S, sLength) F(S, hLength) F(S, originalHLength)
#define OPSIM_RMS_FIELDS(F, S)                                                                          \
    OPSIM_NORM_FIELDS(F, S) F(float, reciprocalOfHLength) F(S, mainBshLength) F(S, mainBsLength)        \
    F(S, mainBsLengthAlign) F(S, loopRound) F(S, inputTailPos) F(S, tailBshLength) F(S, tailBsLength)
#define OPSIM_AR_FIELDS(F, S) F(S, aLength) F(S, rLength)
#define OPSIM_GROUP_FIELDS(F, S) F(S, n) F(S, c) F(S, hw) F(S, g) F(S, d) F(S, hwAlignSize)
#define OPSIM_BATCH_FIELDS(F, S) F(S, originalBLength) F(S, meanVarSize)
#define OPSIM_TOPK_FIELDS(F, S) F(S, tmpLocalSize) F(S, allDataSize)
#define OPSIM_PAD_FIELDS(F, S) F(S, srcHeight) F(S, srcWidth) F(S, srcOriWidth) F(S, reserved)
#define OPSIM_UNPAD_FIELDS(F, S) F(S, srcHeight) F(S, srcWidth)
#define OPSIM_HEADS_FIELDS(F, S) F(S, shapeB) F(S, shapeN) F(S, shapeS) F(S, shapeHN) F(S, scene) F(S, typeSize)
// All of CANN's, in its order: kernels copy the structure word by word, and fill it by hand.
#define OPSIM_CUBE_FIELDS_OF(F, S)                                                                                  \
    F(S, usedCoreNum) F(S, M) F(S, N) F(S, Ka) F(S, Kb) F(S, singleCoreM) F(S, singleCoreN) F(S, singleCoreK)       \
    F(S, baseM) F(S, baseN) F(S, baseK) F(S, depthA1) F(S, depthB1) F(S, stepM) F(S, stepN) F(S, isBias)            \
    F(S, transLength) F(S, iterateOrder) F(S, shareMode) F(S, shareL1Size) F(S, shareL0CSize) F(S, shareUbSize)     \
    F(S, batchM) F(S, batchN) F(S, singleBatchM) F(S, singleBatchN) F(S, stepKa) F(S, stepKb) F(S, depthAL1CacheUB) \
    F(S, depthBL1CacheUB) F(S, dbL0A) F(S, dbL0B) F(S, dbL0C) F(S, ALayoutInfoB) F(S, ALayoutInfoS)                 \
    F(S, ALayoutInfoN) F(S, ALayoutInfoG) F(S, ALayoutInfoD) F(S, BLayoutInfoB) F(S, BLayoutInfoS)                  \
    F(S, BLayoutInfoN) F(S, BLayoutInfoG) F(S, BLayoutInfoD) F(S, CLayoutInfoB) F(S, CLayoutInfoS1)                 \
    F(S, CLayoutInfoN) F(S, CLayoutInfoG) F(S, CLayoutInfoS2) F(S, BatchNum) F(S, mxTypePara)
#define OPSIM_CUBE_FIELDS(F, S) OPSIM_CUBE_FIELDS_OF(F, int32_t)

#define OPSIM_EACH_API_TILING(X)                    \
    X(TCubeTiling, OPSIM_CUBE_FIELDS)               \
    X(SoftMaxTiling, OPSIM_SOFTMAX_FIELDS)          \
    X(LogSoftMaxTiling, OPSIM_SOFTMAX_FIELDS)       \
    X(LayerNormTiling, OPSIM_NORM_FIELDS)           \
    X(LayerNormSeparateTiling, OPSIM_AR_FIELDS)     \
    X(LayerNormGradTiling, OPSIM_NORM_FIELDS)       \
    X(LayerNormGradBetaTiling, OPSIM_NORM_FIELDS)   \
    X(RmsNormTiling, OPSIM_RMS_FIELDS)              \
    X(DeepNormTiling, OPSIM_NORM_FIELDS)            \
    X(GroupNormTiling, OPSIM_GROUP_FIELDS)          \
    X(BatchNormTiling, OPSIM_BATCH_FIELDS)          \
    X(TopkTiling, OPSIM_TOPK_FIELDS)                \
    X(ConfusionTransposeTiling, OPSIM_HEADS_FIELDS) \
    X(PadTiling, OPSIM_PAD_FIELDS)                  \
    X(UnPadTiling, OPSIM_UNPAD_FIELDS)
// clang-format on

namespace AscendC {

enum class ReducePattern : uint32_t {
    AR,
    RA,
    R,
    ARA,
    ARAR,
    ARARA,
    ARARAR,
    ARARARA,
    ARARARAR,
    ARARARARA,
    RAR,
    RARA,
    RARAR,
    RARARA,
    RARARAR,
    RARARARA
};

enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };

namespace tiling {

#define OPSIM_PLAIN_FIELD(Type, name) Type name = 0;
#define OPSIM_PLAIN_TILING(Struct, FIELDS)  \
    struct Struct {                         \
        FIELDS(OPSIM_PLAIN_FIELD, uint32_t) \
    };
OPSIM_EACH_API_TILING(OPSIM_PLAIN_TILING)

}  // namespace tiling
}  // namespace AscendC

namespace opsim {

// As many rows at once as the space holds; whole groups of eight if it holds one.
template <typename Tiling>
constexpr Tiling SplitSoftMax(uint32_t rows, uint32_t columns, uint32_t typeSize, uint32_t spaceBytes,
                              uint64_t rowBytes)
{
    const uint32_t block = typeSize == 2 ? 16 : 8;
    const uint32_t fit = spaceBytes / rowBytes;
    const uint32_t split = rows == 0 || fit == 0 ? 1 : fit >= rows ? rows : fit >= 8 ? fit / 8 * 8 : fit;
    const uint32_t tail = rows % split;
    return {rows,  columns, rows * columns, rows,         block, rows * block,   split,       columns, split * columns,
            split, block,   split * block,  rows / split, tail,  tail * columns, tail * block};
}

constexpr AscendC::tiling::SoftMaxTiling SplitSoftMaxFlashV2(scratch::Matrix m, uint32_t typeSize, uint32_t sumTypeSize,
                                                             uint32_t spaceBytes, bool isBasicBlock)
{
    const bool inBasicBlocks = isBasicBlock && m.columns % 64 == 0 && m.rows % 8 == 0;
    return SplitSoftMax<AscendC::tiling::SoftMaxTiling>(
        m.rows, m.columns, sumTypeSize, spaceBytes,
        scratch::SoftMaxFlashV2Row(m.columns, typeSize, sumTypeSize, inBasicBlocks));
}

}  // namespace opsim
