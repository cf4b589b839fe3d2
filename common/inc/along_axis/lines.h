// What a formula along an axis works on.
//
// Where a tile holds whole lines, the formula runs once. Otherwise it runs on each tile of the lines, pass after pass.
// A pass ends at the first fold whose total is not known yet: what the formula computes after it is never stored.
#pragma once

#include "along_axis/parts.h"

namespace AlongAxis {

// The number of known totals once the result has been stored.
constexpr uint32_t kFinished = UINT32_MAX;

// T is float for the 16-bit floats. Tiles have `count` elements, and values, of which each line has one, `valueCount`.
template <typename T, typename Buffers>
class Lines {
public:
    using Tensor = AscendC::LocalTensor<T>;
    static_assert(sizeof(T) == kComputedBytes && (Lanes::kSame<T, float> || !Buffers::kHasRows),
                  "formulas along an axis take float32, float16 and bfloat16, and int32 if they scan");

    // No two tiles overlap. x may be overwritten, but not the weights.
    Tensor y;
    Tensor x[Buffers::kInputs];
    Tensor weight[Buffers::kWeights > 0 ? Buffers::kWeights : 1];
    uint32_t count;  // whole repeats, as Compare needs
    uint32_t valueCount;
    float length;  // of a line

    template <uint32_t kIndex>
    __aicore__ inline Tensor Scratch() const
    {
        static_assert(kIndex < Buffers::kScratch, "too few scratch tiles: raise their count in <op>_tiling_data.h");
        return scratch_[kIndex];
    }

    // From a tile, which is kept, to values, which the formula may change.
    __aicore__ inline Tensor Sum(const Tensor& tile) { return FoldLines<Lanes::Sum>(tile); }
    __aicore__ inline Tensor Max(const Tensor& tile) { return FoldLines<Lanes::Maximum>(tile); }
    __aicore__ inline Tensor Min(const Tensor& tile) { return FoldLines<Lanes::Minimum>(tile); }

    __aicore__ inline Tensor Mean(const Tensor& tile)
    {
        const Tensor sum = Sum(tile);
        AscendC::Duplicate(math_.work, length, valueCount);
        AscendC::Div(sum, sum, math_.work, valueCount);
        return sum;
    }

    // Replaces the values by their reciprocals, to full precision. Multiplying by those is faster than dividing.
    __aicore__ inline Tensor Invert(const Tensor& values)
    {
        AscendC::Duplicate(math_.work, 1.0F, valueCount);
        AscendC::Div(values, math_.work, values, valueCount);
        return values;
    }

    // Each element of a tile with its line's value. `to` may be the tile.
    __aicore__ inline void Add(const Tensor& to, const Tensor& tile, const Tensor& values)
    {
        Apply<Lanes::Sum>(to, tile, values);
    }
    __aicore__ inline void Sub(const Tensor& to, const Tensor& tile, const Tensor& values)
    {
        Apply<Difference>(to, tile, values);
    }
    __aicore__ inline void Mul(const Tensor& to, const Tensor& tile, const Tensor& values)
    {
        Apply<Product>(to, tile, values);
    }
    __aicore__ inline void Div(const Tensor& to, const Tensor& tile, const Tensor& values)
    {
        Apply<Quotient>(to, tile, values);
    }

    // Gives each element its line's value, for any other function.
    __aicore__ inline void Spread(const Tensor& to, const Tensor& values) { math_.Spread(to, values); }

    // Each element is the fold of its line up to and including itself. `to` may be the tile.
    __aicore__ inline void RunningSum(const Tensor& to, const Tensor& tile) { Scan<Lanes::Sum>(to, tile); }
    __aicore__ inline void RunningMax(const Tensor& to, const Tensor& tile) { Scan<Lanes::Maximum>(to, tile); }
    __aicore__ inline void RunningMin(const Tensor& to, const Tensor& tile) { Scan<Lanes::Minimum>(to, tile); }

private:
    template <typename, typename, typename>
    friend class Loop;
    template <typename, typename>
    friend class Lines;

    __aicore__ inline void Begin(uint32_t known, bool firstTile)
    {
        count = Schedule::RoundUp(math_.tile.elements, kPerRepeat);
        known_ = known;
        firstTile_ = firstTile;
        next_ = 0;
        knownAfter_ = kFinished;
    }

    __aicore__ inline Tensor Total(uint32_t index) const { return values_[2 * index * valueCount]; }
    __aicore__ inline Tensor Values(uint32_t index) const { return values_[(2 * index + 1) * valueCount]; }

    __aicore__ inline uint32_t NextIndex()
    {
        ASCENDC_ASSERT(next_ < Buffers::kTotals && "too few folds or scans: raise their count in <op>_tiling_data.h",
                       {});
        return next_++;
    }

    template <typename Operation>
    __aicore__ inline void Apply(const Tensor& to, const Tensor& tile, const Tensor& values)
    {
        if (knownAfter_ == kFinished) {
            math_.template Apply<Operation>(to, tile, values);
        }
    }

    template <typename Fold>
    __aicore__ inline Tensor FoldLines(const Tensor& tile)
    {
        static_assert(Buffers::kFolds > 0 && sizeof(Fold) > 0, "declare the folds in <op>_tiling_data.h");
        const TilingData& tiling = math_.tiling;
        const uint32_t index = NextIndex();
        if (math_.tile.positions == tiling.length) {
            math_.template FoldLines<Fold>(Values(index), tile);
        } else if (index >= known_) {
            Accumulate<Fold>(index, tile);
        } else {
            if (firstTile_ && tiling.parts > 1) {
                Restart<Fold>(index, tiling.parts);
            }
            AscendC::DataCopy(Values(index), Total(index), valueCount);
        }
        return Values(index);
    }

    // A scan needs a pass of its own only for the parts of its lines that other cores have.
    template <typename Fold>
    __aicore__ inline void Scan(const Tensor& to, const Tensor& tile)
    {
        static_assert(Buffers::kScans > 0 && sizeof(Fold) > 0, "declare the scans in <op>_tiling_data.h");
        const uint32_t index = NextIndex();
        if (math_.tiling.parts > 1 && index >= known_) {
            Accumulate<Fold>(index, tile);
        } else if (knownAfter_ == kFinished) {
            if (firstTile_) {
                Restart<Fold>(index, parts_.part);
            }
            math_.template ScanLines<Fold>(to, tile, Total(index));
        }
    }

    template <typename Fold>
    __aicore__ inline void Restart(uint32_t index, uint32_t parts)
    {
        AscendC::Duplicate(Total(index), Fold::template Identity<T>(), valueCount);
        parts_.template Collect<Fold>(index, parts, Total(index), math_);
    }

    template <typename Fold>
    __aicore__ inline void Accumulate(uint32_t index, const Tensor& tile)
    {
        if (knownAfter_ == kFinished) {
            math_.template FoldLines<Fold>(firstTile_ ? Total(index) : Values(index), tile);
            if (!firstTile_) {
                Fold::Combine(Total(index), Total(index), Values(index), valueCount);
            }
            knownAfter_ = index + 1;
            // The rest of the formula is of no use in this pass, so it gets next to nothing to do.
            count = kPerRepeat;
        }
    }

    LineMath<T, Buffers> math_;
    Parts<T, Buffers> parts_;
    Tensor scratch_[Buffers::kScratch > 0 ? Buffers::kScratch : 1];
    Tensor values_;
    uint32_t known_;       // the totals that earlier passes have found
    uint32_t knownAfter_;  // and with this pass
    uint32_t next_;
    bool firstTile_;
};

}  // namespace AlongAxis
