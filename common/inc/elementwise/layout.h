// What the tiler and the loop of an elementwise operator agree on. Compiled for the host and for the kernel.
#pragma once

#include <cstdint>

#include "schedule/sizes.h"

namespace Elementwise {

using Schedule::kBlockBytes;
constexpr uint32_t kQueueBuffers = 2;
// Left after each tile that is no queue's. Neighbours then start in opposite bank groups, and can be read at once.
constexpr uint32_t kStaggerBytes = 256;

// The UB buffers of an operator. The loop allocates them and the tiler budgets them from this one declaration.
template <uint32_t kInputCount, uint32_t kScratchCount>
struct Buffers {
    static constexpr uint32_t kInputs = kInputCount;
    // Tiles of the computing type that Compute may use as it likes.
    static constexpr uint32_t kScratch = kScratchCount;
    // Each input and the output have a double-buffered queue and, for 16-bit floats, a float32 tile.
    static constexpr uint32_t kTensors = kInputs + 1;
};

struct TilingData {
    uint64_t totalElements;
    uint64_t smallCoreElements;  // whole blocks; the last core stops at totalElements
    uint32_t bigCores;           // the first cores, which take one block more
    uint32_t tileElements;       // whole blocks
    // The size of every buffer, even when tiles are smaller. Buffers that fill the UB put the 16-bit queues and
    // their float32 tiles in different banks, where a Cast between them has no conflicts.
    uint32_t bufferElements;
    uint32_t bypassL2;  // for the inputs
};

}  // namespace Elementwise
