// The fractals that the cube unit works on, and the facts about Mmad that the Matmul engine needs too.
#pragma once

#include "core/sizes.h"

namespace opsim {

// In the L1, the L0A and the L0B, each row of a fractal is one block.
constexpr uint64_t kFractalRows = 16;
constexpr uint64_t kFractalBytes = kFractalRows * kBlockBytes;
constexpr uint64_t kBlockBits = kBlockBytes * 8;
constexpr uint32_t kSumBytes = 4;  // of an element in the L0C or the bias table

// The elements of a block, which are the columns of a fractal.
constexpr uint32_t C0Of(DType dtype) { return kBlockBits / BitsOf(dtype); }

// The values of unitFlag. With either, Mmad waits for a clear flag and Fixpipe for a set one.
constexpr uint8_t kKeepsUnitFlag = 2;
constexpr uint8_t kFlipsUnitFlag = 3;

// An Mmad of ten whole fractals has written its first sums before the next one reads them.
constexpr bool MmadNeedsNoBarrier(uint64_t m, uint64_t n) { return m / kFractalRows * (n / kFractalRows) >= 10; }

}  // namespace opsim
