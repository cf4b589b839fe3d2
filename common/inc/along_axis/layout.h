// What the tiler and the loop of an operator along an axis agree on. Compiled for the host and for the kernel.
//
// A tensor is seen as [outer, length, inner]. A slab is one index of `outer`, and holds `inner` interleaved lines.
#pragma once

#include "schedule/sizes.h"

namespace AlongAxis {

constexpr uint32_t kQueueBuffers = 2;
constexpr uint32_t kUbBlockBytes = 32;
// Formulas compute in types of 32 bits.
constexpr uint32_t kComputedBytes = 4;
constexpr uint32_t kPerBlock = kUbBlockBytes / kComputedBytes;
constexpr uint32_t kPerRepeat = 64;
constexpr uint32_t kMostRepeats = 255;
// The room behind each tile, for instructions that run on to the end of a repeat.
constexpr uint32_t kSlack = 2 * kPerRepeat;
// One transposing instruction takes this many lanes.
constexpr uint32_t kLanesAtOnce = 16;

// The UB buffers of an operator. The loop allocates them and the tiler budgets them from this one declaration.
template <uint32_t kInputCount, uint32_t kWeightCount, uint32_t kFoldCount, uint32_t kScanCount = 0,
          uint32_t kScratchCount = 0>
struct Buffers {
    // The first inputs, which have the output's shape.
    static constexpr uint32_t kInputs = kInputCount;
    // The inputs after them, which hold one value for each position of a line.
    static constexpr uint32_t kWeights = kWeightCount;
    // The formula's calls of Sum, Mean, Max and Min.
    static constexpr uint32_t kFolds = kFoldCount;
    // Its calls of RunningSum, RunningMax and RunningMin.
    static constexpr uint32_t kScans = kScanCount;
    // Tiles that it may use as it likes.
    static constexpr uint32_t kScratch = kScratchCount;

    static constexpr uint32_t kTensors = kInputs + 1;
    static constexpr uint32_t kTotals = kFolds + kScans;
    // No instruction scans along a row.
    static constexpr bool kHasRows = kScans == 0;
    static_assert(kInputs > 0 && kTotals > 0, "a formula along an axis has an input, and a fold or a scan");
};

// An int64 is computed as two words. Each of its scans then takes two, and they share a further tile.
template <typename Declared>
using InWords = Buffers<Declared::kInputs, Declared::kWeights, Declared::kFolds, 2 * Declared::kScans,
                        Declared::kScratch + (Declared::kScans > 0 ? 1 : 0)>;

// How a tile lies in the UB. In all but the first, a line runs down a column.
enum Layout : uint32_t {
    kRows,     // a line of the last axis in each row
    kColumns,  // as in global memory, with slabs side by side
    // These two read a tile as a few long lanes, and transpose it.
    kPacked,   // a lane holds whole slabs
    kWrapped,  // a slab takes several lanes
};

constexpr bool IsTransposed(uint32_t layout) { return layout >= kPacked; }

struct TilingData {
    uint64_t outer;
    uint64_t length;
    uint64_t inner;
    uint64_t strips;      // into which `inner` is cut
    uint64_t groups;      // of lines that share their tiles
    uint64_t partLength;  // the positions of a line that one core takes
    uint32_t parts;       // of a line; with more than one, cores meet after each pass
    uint32_t layout;
    // A full tile's share of outer, length and inner.
    uint32_t slabs;
    uint32_t positions;
    uint32_t columns;
    uint32_t lanes;     // of a transposed tile
    uint32_t segments;  // the lanes that a wrapped slab takes
    uint32_t pitch;     // elements from one row, slab or lane to the next, as copies place them
    uint32_t values;    // the elements that hold a value for each line of a tile; whole blocks
    // Sizes of buffers, in elements.
    uint32_t tileElements;
    uint32_t spreadElements;  // values on their way to or from a tile's layout
    uint32_t bypassL2;        // for the inputs
    float floatLength;
};

// The scratch space of folds, and of weights on their way into a tile.
constexpr uint64_t WorkElements(uint32_t layout, uint64_t tileElements)
{
    return layout == kRows ? tileElements / 2 : tileElements;
}

}  // namespace AlongAxis
