// A rough time for a pass, in cycles, by which the tiler chooses among a few shapes of tile. The figures follow the
// timing model, not a board. A poor estimate costs time, and never changes what is computed.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reduction/layout.h"
#include "schedule/sizes.h"

namespace Reduction {

using Schedule::CeilDiv;
using Schedule::Max;
using Schedule::Min;
using Schedule::RoundDown;
using Schedule::RoundUp;

// The instructions in one Combine: of int64, and a guess for an author's own.
constexpr uint64_t kInt64Steps = 10;
constexpr uint64_t kOwnSteps = 3;

constexpr double kStartCycles = 23;         // of a vector instruction
constexpr double kLaneCycles = 1.5 / 256;   // for a byte, with the usual conflicts of banks
constexpr double kBlockGatherLanes = 2;     // how much slower it is to gather blocks,
constexpr double kElementGatherLanes = 9;   // and elements
constexpr double kLatencyCycles = 540;      // of a copy
constexpr double kBurstCycles = 4;          // a guess at the least that a burst takes
constexpr double kCoreBytesPerCycle = 125;  // of one core's link,
constexpr double kChipBytesPerCycle = 850;  // and of HBM
constexpr double kPassCycles = 2200;        // for the cores to meet and start on another pass

// What a pass has to work with.
struct Means {
    uint64_t cores;
    uint64_t tile;       // the most elements in a tile,
    uint64_t gathered;   // in a round by elements,
    uint64_t results;    // and in the results of an item
    uint64_t alignment;  // elements that fill whole blocks, as they are read and as they are written
    uint64_t bytes;      // of an element that is read
    uint64_t tensors;    // that are read
    uint64_t valueBytes;
    uint64_t combineSteps;
    bool indexed;
    bool foldsRows;
    bool rounds;  // in combining
    bool maySplit;
};

// What a shape of tile costs, however the work is dealt out.
class Estimate {
public:
    Estimate(const Pass& pass, const Means& means) : means_(means), results_(pass.lines * pass.columns)
    {
        const double elements = pass.lines * pass.steps * pass.pitch;
        const double sweep = kStartCycles + Lanes(elements);
        load_ = sweep * means.tensors;
        merge_ = sweep * (means.indexed ? 2 * means.combineSteps + 2 : means.combineSteps);
        const uint64_t turns = std::gcd(pass.lines * pass.steps * pass.pitch / kSegments / kUbBlock, kSegments);

        const double rowFold = (5 + Min(pass.lines, pass.steps / kRepeat)) * kStartCycles + sweep;
        const double rowSearch = rowFold + 4 * sweep + pass.steps / kRepeat * kStartCycles;
        fold_ = (pass.ByRows() ? rowFold + (means.indexed ? rowSearch : 0) : 0) +
                Fold(pass.byBlocks, pass.byBlocks.lines > 1 ? kBlockGatherLanes : 0) +
                Fold(pass.byElements, kElementGatherLanes) + (pass.layout == kTransposed ? (1 + turns) * sweep : 0);

        const uint64_t steps = Min(pass.steps, pass.length);
        const bool padded = pass.layout == kPadded;
        const uint64_t bursts = padded ? pass.lines * steps : (pass.layout == kSpread ? pass.lines : 1);
        const uint64_t burst = (padded ? pass.columns : steps * pass.inner) * means.bytes;
        const uint64_t stride = (padded ? pass.inner : pass.length * pass.inner) * means.bytes;
        const double bytes = results_ * steps * means.bytes;
        // Bursts with gaps between them reach into one more line, the more often the fuller their own last one is.
        const bool lossless = burst == stride || (stride | burst) % Schedule::kBlockBytes == 0;
        moved_ = means.tensors * (bytes + (lossless ? 0 : bursts * ((burst - 1) % Schedule::kBlockBytes + 1)));
        link_ = means.tensors * std::max(bytes / kCoreBytesPerCycle, bursts * kBurstCycles);
    }

    double Of(uint64_t items, uint64_t tiles, bool split) const
    {
        const double vector = tiles * load_ + (tiles - 1) * merge_ + fold_;
        const double alone = std::max(vector, tiles * std::max(link_, (kLatencyCycles + link_ + load_) / 2));
        const double shared = tiles * moved_ / kChipBytesPerCycle;
        const uint64_t rest = items % means_.cores;
        const double turns = items / means_.cores * std::max(alone, shared * means_.cores) +
                             (rest != 0 ? std::max(alone, shared * rest) : 0);
        // Nothing hides a core's last fold, unless the vector unit sets the pace anyway.
        const double last = alone > vector ? fold_ : 0;
        return turns + last +
               (split ? kPassCycles + 3.0 * items * results_ * means_.valueBytes / kChipBytesPerCycle : 0);
    }

private:
    double Lanes(double elements) const { return elements * means_.valueBytes * kLaneCycles; }

    double Fold(const Round& round, double gatherLanes) const
    {
        const double lanes = Lanes(round.rows * round.width);
        const double combining = std::log2(round.rows + 1) * kStartCycles + lanes;
        return means_.indexed ? 2 * gatherLanes * lanes + (2 * means_.combineSteps + 4) * combining
                              : gatherLanes * lanes + means_.combineSteps * combining;
    }

    const Means& means_;
    double results_;
    double load_;
    double merge_;
    double fold_;
    double moved_;
    double link_;
};

}  // namespace Reduction
