// What a formula gets beside its tensors.
#pragma once

#include "broadcasting/layout.h"
#include "lanes/arithmetic.h"

namespace Broadcasting {

using Lanes::Tensor;

// T is the widest of the computed types; among several as wide, that of the last input.
template <typename T, typename Buffers>
struct Tile {
    // Whole repeats, as Compare needs. What is computed past the tensor's end is never stored.
    uint32_t count;
    Tensor<uint8_t> mask;  // a bit for each element
    Tensor<T> work;        // for the functions of lanes/arithmetic.h
    Tensor<T> scratch[Buffers::kScratch > 0 ? Buffers::kScratch : 1];
};

template <uint32_t kIndex, typename T, typename Buffers>
__aicore__ inline Tensor<T> Scratch(const Tile<T, Buffers>& tile)
{
    static_assert(kIndex < Buffers::kScratch, "too few scratch tiles: raise their count in <op>_tiling_data.h");
    return tile.scratch[kIndex];
}

}  // namespace Broadcasting
