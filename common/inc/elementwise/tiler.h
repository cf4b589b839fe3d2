// Dealing a flat run of elements to cores and tiles.
#pragma once

#include <algorithm>
#include <cstdint>

#include "elementwise/layout.h"
#include "schedule/platform.h"

namespace Elementwise {

using Schedule::CeilDiv;
using Schedule::CoresWorthStarting;
using Schedule::Platform;

constexpr uint64_t kMinCoreElements = 512;
// These four were tuned in the timing model, not on a board.
constexpr uint64_t kSmallestTileBytes = 4096;      // smaller copies do not reach a core's bandwidth
constexpr uint64_t kTileBytes = 16 * 1024;         // two such copies in flight hide the latency of HBM
constexpr uint64_t kWidenedTileBytes = 11 * 1024;  // nothing hides the two casts of a core's last tile
constexpr uint64_t kManyTiles = 96;                // with so many, filling the pipeline no longer matters

struct Element {
    uint32_t bytes;
    bool widened;  // computed as float32
};

struct Plan {
    uint32_t cores;
    TilingData data;  // tileElements is 0 when not even one block of each buffer fits in the UB
};

template <typename Buffers>
constexpr uint64_t FittingElements(Element element, uint64_t usableBytes)
{
    const uint64_t computeBytes = element.widened ? sizeof(float) : element.bytes;
    const uint64_t computeTiles = Buffers::kScratch + (element.widened ? Buffers::kTensors : 0);
    const uint64_t bytesEach = Buffers::kTensors * kQueueBuffers * element.bytes + computeTiles * computeBytes;
    return (usableBytes - std::min(usableBytes, computeTiles * kStaggerBytes)) / bytesEach;
}

// Nothing overlaps the copy of a core's first tile, nor the work on its last, so a short share gets several equal
// tiles. They stay long enough to hide the latency of a copy and the start of an instruction.
inline uint64_t TileBlocks(uint64_t shareBlocks, bool widened, uint64_t fittingBlocks)
{
    const uint64_t wanted =
        std::max((widened ? kWidenedTileBytes : kTileBytes) / kBlockBytes, shareBlocks / kManyTiles);
    const uint64_t halved = std::max(CeilDiv(shareBlocks, 2), kSmallestTileBytes / kBlockBytes);
    const uint64_t largest = std::min({wanted, halved, fittingBlocks});
    return largest == 0 ? 0 : CeilDiv(shareBlocks, CeilDiv(shareBlocks, largest));
}

template <typename Buffers>
Plan Split(uint64_t elements, Element element, Platform platform)
{
    const uint64_t blockElements = kBlockBytes / element.bytes;
    const uint64_t blocks = CeilDiv(elements, blockElements);
    // The last block may be ragged, and does not count towards its core's minimum.
    const uint64_t minCoreBlocks = CeilDiv(kMinCoreElements, blockElements) + (elements % blockElements != 0 ? 1 : 0);
    const uint64_t cores =
        std::max<uint64_t>(1, std::min(blocks / minCoreBlocks, CoresWorthStarting(elements, platform.cores)));

    const uint64_t fittingBlocks = FittingElements<Buffers>(element, Schedule::UsableUbBytes(platform)) / blockElements;
    const uint64_t shareBlocks = std::max<uint64_t>(1, CeilDiv(blocks, cores));

    Plan plan{};
    plan.cores = static_cast<uint32_t>(cores);
    plan.data.totalElements = elements;
    plan.data.smallCoreElements = blocks / cores * blockElements;
    plan.data.bigCores = static_cast<uint32_t>(blocks % cores);
    plan.data.tileElements =
        static_cast<uint32_t>(TileBlocks(shareBlocks, element.widened, fittingBlocks) * blockElements);
    plan.data.bufferElements = static_cast<uint32_t>(fittingBlocks * blockElements);
    // Tensors that L2 cannot hold anyway: inputs, which are read once, would only push the output out to HBM.
    plan.data.bypassL2 = elements > platform.l2Bytes / (Buffers::kTensors * element.bytes) ? 1 : 0;
    return plan;
}

}  // namespace Elementwise
