// How large a tile the UB holds, beside the values of its lines.
#pragma once

#include "along_axis/layout.h"
#include "schedule/platform.h"

namespace AlongAxis {

template <typename Buffers>
struct Budget {
    uint64_t ubBytes;
    uint32_t elementBytes;

    uint64_t PerUbBlock() const { return kUbBlockBytes / elementBytes; }
    uint64_t PerBurst() const { return Schedule::kBlockBytes / elementBytes; }

    // Each line has at least `perLine` elements in the tile. `reserved` elements are set aside first.
    uint64_t TileElements(Layout layout, uint64_t perLine, uint64_t reserved = 0) const
    {
        const bool inQueues = !IsTransposed(layout) && elementBytes == kComputedBytes;
        const uint64_t tiles = Buffers::kWeights + Buffers::kScratch + (inQueues ? 0 : Buffers::kTensors);
        const uint64_t bytesPerElement = Buffers::kTensors * kQueueBuffers * elementBytes + tiles * kComputedBytes +
                                         WorkElements(layout, kComputedBytes);
        const uint64_t bytesPerLine = (kValueCopies + (layout == kRows ? kPerBlock : 0)) * kComputedBytes;
        const uint64_t slackBytes = kSlack * (bytesPerElement + 2 * kComputedBytes) + kPerBlock * bytesPerLine;
        const uint64_t fixedBytes = reserved * kComputedBytes + slackBytes;
        const uint64_t left = ubBytes - Schedule::Min(ubBytes, fixedBytes);
        return Schedule::RoundDown(left * perLine / (bytesPerElement * perLine + bytesPerLine), kTileStep);
    }

    // The total so far, and the copy of it that the formula may change.
    static constexpr uint64_t kValueCopies = 2 * Buffers::kTotals;
    // Tiles then start in the same group of banks, so that one is computed from another without conflicts.
    static constexpr uint64_t kTileStep = 128;
};

}  // namespace AlongAxis
