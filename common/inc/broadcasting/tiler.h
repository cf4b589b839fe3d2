// Choosing the tile of a broadcasting operator.
#pragma once

#include "broadcasting/plan.h"

namespace Broadcasting {

// These four were tuned in the timing model, not on a board. The bytes are those of the widest tensor.
constexpr uint64_t kSmallestTileBytes = 4096;      // smaller copies do not reach a core's bandwidth
constexpr uint64_t kTileBytes = 16 * 1024;         // two such copies in flight hide the latency of HBM
constexpr uint64_t kWidenedTileBytes = 11 * 1024;  // nothing hides the casts of a core's last tile
constexpr uint64_t kManyTiles = 96;                // with so many, filling the pipeline no longer matters
// Rounded up, a tile of this size is still within the repeats of one instruction.
constexpr uint64_t kLargestTileBytes = 32 * 1024;

// Nothing overlaps the copy of a core's first tile, nor the work on its last, so a short share gets two tiles.
template <typename Buffers>
uint64_t WantedTileElements(const Call<Buffers>& call, uint64_t cores)
{
    uint64_t bytes = 1, computedBytes = 1;
    for (const Lanes::Element& element : call.elements) {
        bytes = Schedule::Max(bytes, element.bytes);
        computedBytes = Schedule::Max(computedBytes, element.computedBytes);
    }
    const uint64_t share = Schedule::CeilDiv(call.axes.elements, cores);
    const uint64_t usual = (computedBytes > bytes ? kWidenedTileBytes : kTileBytes) / bytes;
    const uint64_t grown = Schedule::Min(share / kManyTiles, kLargestTileBytes / computedBytes);
    return Schedule::Min(Schedule::Max(usual, grown),
                         Schedule::Max(Schedule::CeilDiv(share, 2), Schedule::Min(share, kSmallestTileBytes / bytes)));
}

// Tiles of about `elements`, in a number that the cores can share evenly. They begin on aligned addresses wherever
// a few more rows achieve that.
template <typename Buffers>
Cut CutNear(const Call<Buffers>& call, uint64_t elements, uint64_t cores)
{
    uint32_t axis = 0;
    uint64_t rowElements = 1, narrowest = sizeof(uint64_t);
    for (; axis + 1 < call.axes.rank && rowElements * call.axes.all[axis].length <= elements; ++axis) {
        rowElements *= call.axes.all[axis].length;
    }
    for (const Lanes::Element& element : call.elements) {
        narrowest = Schedule::Min(narrowest, element.bytes);
    }
    const uint64_t length = call.axes.all[axis].length, lines = call.axes.elements / rowElements / length;
    const uint64_t fewestCuts = Schedule::CeilDiv(length, elements / rowElements);
    const uint64_t rows = Schedule::CeilDiv(length, Schedule::RoundUp(lines * fewestCuts, cores) / lines);
    const uint64_t aligned = RunsToAlign(rowElements * narrowest, Schedule::kBlockBytes);
    return {axis, Schedule::Min(length, Schedule::RoundUp(rows, 2 * aligned <= rows ? aligned : 1))};
}

// The plan needs more than the usable UB only if a tile of one element does.
template <typename Buffers>
Plan<Buffers> Split(const Call<Buffers>& call)
{
    const uint64_t usable = Schedule::UsableUbBytes(call.platform);
    const uint64_t cores = Schedule::CoresWorthStarting(call.axes.elements, call.platform.cores);
    uint64_t elements = WantedTileElements(call, cores);
    Plan<Buffers> plan(call, CutNear(call, elements, cores), cores);
    while (plan.ubBytes > usable && elements > 1) {
        elements = Schedule::Max(1, elements * usable / plan.ubBytes * 15 / 16);
        plan = Plan<Buffers>(call, CutNear(call, elements, cores), cores);
    }
    return plan;
}

}  // namespace Broadcasting
