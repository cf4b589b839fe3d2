// The shape of a pass's tiles, and whether its lines are split: the quickest of a few candidates.
#pragma once

#include <numeric>

#include "reduction/estimate.h"

namespace Reduction {

// Tiles combine one after another, so the error of a sum grows with their number. Longer lines are split.
constexpr uint64_t kMostTilesInAPart = 64;
constexpr uint64_t kSmallestTile = 4096;  // elements; tuned in the timing model

constexpr uint64_t kLongestSearchedRow = 1024;  // likewise
constexpr uint64_t kMostRepeats = 255;
constexpr uint64_t kMostSlices = 64;

struct Extent {
    uint64_t outer;
    uint64_t length;
    uint64_t inner;
};

// The size, a multiple of `unit`, of the fewest equal pieces of at most `most` that cover `total`.
inline uint64_t EvenPiece(uint64_t total, uint64_t most, uint64_t unit)
{
    return RoundUp(CeilDiv(total, CeilDiv(total, RoundDown(most, unit))), unit);
}

class Choice {
public:
    Choice(Extent extent, const Means& means) : extent_(extent), means_(means), length_(Max(extent.length, 2))
    {
        // A core's share comes in at least two tiles, so that copying overlaps with computing.
        const uint64_t share = CeilDiv(extent.outer * length_ * extent.inner, means.cores);
        const uint64_t most = Min(means.tile, Max(kSmallestTile, CeilDiv(share, 2)));
        tile_ = Min(means.tile, Max(kSmallestTile, EvenPiece(share, most, 1) + Schedule::kBlockBytes / means.bytes));
    }

    // Narrow tiles give more items and fewer results for each, wide ones longer bursts.
    void TryPadded(uint64_t wantedColumns)
    {
        const uint64_t most = RoundDown(Min(tile_ / 2, means_.results), means_.alignment);
        const uint64_t shortest = Min(Schedule::kBlockBytes / means_.bytes, most);
        const uint64_t wanted = std::clamp(wantedColumns, shortest, most);
        // Bursts can be aligned only if the rows are.
        const uint64_t unit = extent_.inner % shortest == 0 ? shortest : means_.alignment;
        const uint64_t columns = extent_.inner <= wanted ? extent_.inner : EvenPiece(extent_.inner, wanted, unit);
        const uint64_t pitch = RoundUp(columns, means_.alignment);
        Try(kPadded, Max(EvenPiece(length_, tile_ / pitch, 1), 2), columns, pitch, 1);
    }

    // A slice of each of about `lines` lines. Few give long bursts, and many less folding at the end.
    void TrySpread(uint64_t lines)
    {
        const uint64_t inner = extent_.inner;
        const uint64_t most = tile_ / lines / inner;
        // Blocks are regrouped in whole repeats, which the lines should fill.
        const uint64_t spread = StepsToFill(lines > 1 ? Max(kRepeat / lines, kUbBlock) : kUbBlock);
        const uint64_t unit = Max(Max(StepsToFill(means_.alignment), spread), 2);
        const uint64_t aligned = Max(StepsToFill(Schedule::kBlockBytes / means_.bytes), unit);
        if (most >= unit) {
            const bool linesAligned = extent_.outer == 1 || length_ % aligned == 0;
            const bool aligns = linesAligned && length_ > most && most >= aligned;
            Try(kSpread, EvenPiece(length_, most, aligns ? aligned : unit), inner, inner, spread);
        }
    }

    void TryWholeLines()
    {
        if (extent_.length > 1 && extent_.length * extent_.inner <= tile_) {
            Try(kPacked, extent_.length, extent_.inner, extent_.inner, extent_.length);
            if (means_.valueBytes == 4) {
                Try(kTransposed, extent_.length, extent_.inner, extent_.inner, 1);
            }
        }
    }

    uint64_t Tile() const { return tile_; }
    const Pass& Best() const { return best_; }

private:
    uint64_t StepsToFill(uint64_t elements) const { return elements / std::gcd(extent_.inner, elements); }

    // `spread` steps lie side by side in each row of the round by blocks, and are left to the round by elements.
    void Try(Layout layout, uint64_t steps, uint64_t columns, uint64_t pitch, uint64_t spread)
    {
        // Rows are searched for an index only if a tile holds several whole ones.
        const bool searchable = steps >= extent_.length && steps <= kLongestSearchedRow;
        const bool byRows = means_.foldsRows && layout == kSpread && pitch == 1 && (searchable || !means_.indexed);
        const uint64_t rows = byRows ? 1 : steps / spread;
        const uint64_t gatheredRows = byRows ? 1 : spread;
        // The lines that fit each buffer, with the padding that regrouping adds.
        uint64_t most = Min(tile_ / (steps * pitch), means_.results / pitch);
        most = Min(most, rows > 1 ? Max(RoundDown(means_.tile / rows, kRepeat) / (spread * pitch), 1) : most);
        most = Min(most, gatheredRows > 1 ? RoundDown(means_.gathered / spread, kUbBlock) / pitch : most);
        most = Min(most, byRows && means_.indexed ? kMostRepeats : most);
        most = Min(most, layout == kPadded && steps != extent_.length ? 1 : most);
        const uint64_t unit = layout == kTransposed ? kSegments * StepsToFill(kUbBlock) : 1;
        if (most < unit) {
            return;
        }
        Pass pass{};
        pass.outer = extent_.outer;
        pass.length = extent_.length;
        pass.inner = extent_.inner;
        pass.columnGroups = CeilDiv(extent_.inner, columns);
        const uint64_t coreLines = CeilDiv(extent_.outer, Max(means_.cores / pass.columnGroups, 1));
        uint64_t lines = EvenPiece(coreLines, most, unit);
        // Segments of an odd number of units start in the most different banks, which is worth a little of a tile.
        lines -= layout == kTransposed && lines > 2 * unit && lines / unit % 2 == 0 ? unit : 0;
        pass.lines = lines;
        pass.steps = steps;
        pass.columns = columns;
        pass.pitch = pitch;
        pass.layout = layout;
        const uint64_t last = extent_.length == 0 ? 0 : (extent_.length - 1) % steps + 1;
        pass.lastSteps = byRows && last != 0 && extent_.length < steps ? steps : last;
        const uint64_t side = layout == kTransposed ? kSegments : 1;
        pass.byBlocks = RoundOf(lines / side, rows, spread * pitch * side, lines > side ? kRepeat : kUbBlock);
        pass.byElements = RoundOf(lines, gatheredRows, pitch, kUbBlock);
        Deal(pass);
    }

    static Round RoundOf(uint16_t lines, uint16_t rows, uint16_t group, uint64_t unit)
    {
        return rows > 1 ? Round{lines, rows, group, static_cast<uint16_t>(RoundUp(lines * group, unit))} : Round{};
    }

    // Lines are split as little as may be, or so that the items fill the cores' last turn, or four turns.
    void Deal(Pass pass)
    {
        const Estimate estimate(pass, means_);
        const uint64_t items = CeilDiv(pass.outer, pass.lines) * pass.columnGroups;
        const uint64_t tiles = CeilDiv(length_, pass.steps);
        const uint64_t fewest = means_.rounds ? CeilDiv(tiles, kMostTilesInAPart) : 1;
        const uint64_t filling = CeilDiv(items * fewest, means_.cores) * means_.cores / items;
        uint64_t tried = 0;
        for (const uint64_t wanted : {fewest, filling, 4 * means_.cores / items}) {
            const uint64_t parts = means_.maySplit ? Min(wanted, tiles) : 1;
            if (parts > tried) {
                tried = parts;
                const uint64_t partTiles = CeilDiv(tiles, parts);
                pass.partLength = partTiles * pass.steps;
                pass.parts = CeilDiv(tiles, partTiles);
                pass.items = items * pass.parts;
                Offer(pass, estimate.Of(pass.items, partTiles, pass.parts > 1));
            }
        }
    }

    void Offer(const Pass& pass, double cycles)
    {
        best_ = cycles < cycles_ ? pass : best_;
        cycles_ = std::min(cycles, cycles_);
    }

    Extent extent_;
    const Means& means_;
    uint64_t length_;
    uint64_t tile_;
    Pass best_{};
    double cycles_ = HUGE_VAL;
};

inline Pass ChoosePass(Extent extent, const Means& means)
{
    Choice choice(extent, means);
    const uint64_t tile = choice.Tile();
    for (uint64_t lines = 1; lines <= Min(extent.outer, kMostSlices); lines *= 4) {
        choice.TrySpread(lines);
    }
    choice.TryWholeLines();
    // A padded tile always fits. Narrower ones differ from the first only if it has many columns.
    choice.TryPadded(tile);
    if (extent.inner * means.bytes > Schedule::kBlockBytes) {
        for (const uint64_t columns :
             {tile / 8, tile / Max(extent.length, 1), extent.inner * extent.outer / means.cores}) {
            choice.TryPadded(columns);
        }
    }
    return choice.Best();
}

}  // namespace Reduction
