// Dealing a flat run of elements to cores and tiles.
#pragma once

#include <algorithm>
#include <cstdint>

#include "elementwise/layout.h"

namespace Elementwise {

constexpr uint64_t kMinCoreElements = 512;
// The top of the UB belongs to Select and the high-level APIs.
constexpr uint64_t kApiScratchBytes = 8 * 1024;

struct Element {
    uint32_t bytes;
    bool widened;  // computed as float32
};

struct Platform {
    uint32_t cores;
    uint64_t ubBytes;
};

struct Plan {
    uint32_t cores;
    TilingData data;  // tileElements is 0 when not even one block of each buffer fits in the UB
};

constexpr uint64_t CeilDiv(uint64_t value, uint64_t step) { return value / step + (value % step != 0 ? 1 : 0); }

template <typename Buffers>
constexpr uint64_t UbBytesPerElement(Element element)
{
    const uint64_t computeBytes = element.widened ? sizeof(float) : element.bytes;
    const uint64_t computeTiles = Buffers::kScratch + (element.widened ? Buffers::kTensors : 0);
    return Buffers::kTensors * kQueueBuffers * element.bytes + computeTiles * computeBytes;
}

template <typename Buffers>
Plan Split(uint64_t elements, Element element, Platform platform)
{
    const uint64_t blockElements = kBlockBytes / element.bytes;
    const uint64_t blocks = CeilDiv(elements, blockElements);
    // The last block may be ragged, and does not count towards its core's minimum.
    const uint64_t minCoreBlocks = CeilDiv(kMinCoreElements, blockElements) + (elements % blockElements != 0 ? 1 : 0);
    const uint64_t cores = std::max<uint64_t>(1, std::min<uint64_t>(blocks / minCoreBlocks, platform.cores));

    const uint64_t usableBytes = platform.ubBytes - std::min(platform.ubBytes, kApiScratchBytes);
    const uint64_t fittingBlocks = usableBytes / (UbBytesPerElement<Buffers>(element) * blockElements);
    const uint64_t tileBlocks = std::min(fittingBlocks, std::max<uint64_t>(1, CeilDiv(blocks, cores)));

    Plan plan{};
    plan.cores = static_cast<uint32_t>(cores);
    plan.data.totalElements = elements;
    plan.data.smallCoreElements = blocks / cores * blockElements;
    plan.data.bigCores = static_cast<uint32_t>(blocks % cores);
    plan.data.tileElements = static_cast<uint32_t>(tileBlocks * blockElements);
    return plan;
}

}  // namespace Elementwise
