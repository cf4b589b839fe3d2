// A formula's temporaries. Asking for one that the operator's Buffers does not declare fails to compile.
#pragma once

#include "elementwise/loop.h"

namespace Elementwise {

template <uint32_t kIndex, typename T, typename Buffers>
__aicore__ inline AscendC::LocalTensor<T> Scratch(const Tile<T, Buffers>& tile)
{
    static_assert(kIndex < Buffers::kScratch, "too few scratch tiles: raise their count in <op>_tiling_data.h");
    return tile.scratch[kIndex];
}

// The same tile, as the mask of Compare and Select or as the sharedTmpBuffer of a high-level API.
template <uint32_t kIndex, typename T, typename Buffers>
__aicore__ inline AscendC::LocalTensor<uint8_t> ScratchBytes(const Tile<T, Buffers>& tile)
{
    return Scratch<kIndex>(tile).template ReinterpretCast<uint8_t>();
}

}  // namespace Elementwise
