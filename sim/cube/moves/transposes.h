// Transposing within and between fractals, whose rows are one block each.
#pragma once

#include <cstring>

#include "core/operation.h"
#include "cube/fractal.h"

namespace opsim::moves {

// In one piece, the compiler would choose a string instruction that is slow to start.
inline void CopyFractal(uint8_t* to, const uint8_t* from)
{
#pragma GCC unroll 16
    for (uint64_t row = 0; row < kFractalRows; ++row) {
        std::memcpy(to + row * kBlockBytes, from + row * kBlockBytes, kBlockBytes);
    }
}

// A slab is what one transposition takes: a block's worth of rows, and 16 columns or as many as a block has.
constexpr uint64_t SlabRows(uint32_t bits) { return kBlockBits / bits; }
constexpr uint64_t SlabColumns(uint32_t bits) { return std::min(kFractalRows, kBlockBits / bits); }

using SlabTransposer = void (*)(uint8_t* to, const uint8_t* from);
SlabTransposer TransposerOf(uint32_t bits);

// The flow of a transposition. Each side is given by its first element.
void FollowTransposed(FlowSink& sink, BitPlace dst, BitPlace src, uint64_t rows, uint64_t columns, uint32_t bits);

}  // namespace opsim::moves
