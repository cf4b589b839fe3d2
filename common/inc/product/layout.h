// What the tiler and the kernels of a matrix product agree on. Compiled for the host and for the kernel.
#pragma once

#include <cstdint>

#include "schedule/sizes.h"

namespace Product {

// The cube unit works on squares of so many rows and columns.
constexpr uint32_t kFractal = 16;
// A tile of the result has sides up to this, and its float32 sums fill L0C at most.
constexpr uint32_t kLongestSide = 256;
constexpr uint32_t kTileElements = 128 * 256;
// What one Mmad takes of a row along K. Two such steps of the longest side fill L0A or L0B.
constexpr uint32_t kStepBytes = 128;
// Each buffer exists twice, so that one pipe can fill it while the next works.
constexpr uint32_t kSlots = 2;
// The vector cores beside each cube core.
constexpr uint32_t kHelpers = 2;

// The inputs of an operator: the two factors, perhaps an optional bias, then matrices of the result's shape.
template <bool kWithBias, uint32_t kMatrixCount = 0, uint32_t kScratchCount = 0>
struct Buffers {
    static constexpr bool kHasBias = kWithBias;
    static constexpr uint32_t kFirstMatrix = kWithBias ? 3 : 2;
    static constexpr uint32_t kMatrices = kMatrixCount;
    // What an epilogue gets: the product and the matrices, and tiles that it may use as it likes.
    static constexpr uint32_t kInputs = 1 + kMatrixCount;
    static constexpr uint32_t kScratch = kScratchCount;
};

struct TilingData {
    uint64_t m;
    uint64_t n;
    uint64_t k;
    uint32_t tileRows;  // whole fractals, as are the columns
    uint32_t tileColumns;
    uint32_t panelDepthA;  // how much of K one copy brings into L1; whole steps
    uint32_t panelDepthB;
    uint32_t transposeA;  // it is stored as [k, m]
    uint32_t transposeB;  // it is stored as [n, k]
    uint32_t hasBias;
    uint32_t bufferElements;  // of each buffer of an epilogue; whole rows of the longest side
};

}  // namespace Product
