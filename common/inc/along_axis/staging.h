// Between a tile as copies place it and the matrix that a formula computes on.
#pragma once

#include "along_axis/line_math.h"

namespace AlongAxis {

template <typename T, typename Buffers>
class Staging {
public:
    using Computed = Lanes::Computed<T>;
    using Stored = AscendC::LocalTensor<T>;
    using Tensor = AscendC::LocalTensor<Computed>;
    static constexpr bool kWidened = !Lanes::kSame<T, Computed>;

    __aicore__ inline explicit Staging(const LineMath<Computed, Buffers>& math)
        : math_(math), tiling_(math.tiling), tile_(math.tile)
    {
    }

    // Otherwise the formula works in the queues' own buffers.
    __aicore__ inline static bool IsNeeded(const TilingData& tiling) { return kWidened || IsTransposed(tiling.layout); }

    // `spare` is a tile.
    __aicore__ inline void Unpack(const Tensor& x, Stored copied, const Tensor& spare) const
    {
        if (IsTransposed(tiling_.layout)) {
            const uint32_t perLane = SlabsPerLane(tiling_);
            const Stored ordered = Lanes::Bits<T>(kWidened ? math_.work : x);
            const Stored transposed = perLane > 1 ? Lanes::Bits<T>(spare) : ordered;
            Transpose<kToColumns>(transposed, copied, tiling_.lanes, LaneLength(perLane), tiling_.pitch);
            if (perLane > 1) {
                SwapAxes(ordered, transposed, perLane, tile_.rows, tile_.columns * tiling_.lanes);
            }
            copied = ordered;
        }
        if constexpr (kWidened) {
            Lanes::Widen(x, copied, tile_.elements);
        }
    }

    __aicore__ inline void Pack(const Stored& toCopy, const Tensor& y, const Tensor& spare) const
    {
        const bool transposes = IsTransposed(tiling_.layout);
        Stored ordered = Lanes::Bits<T>(y);
        if constexpr (kWidened) {
            ordered = transposes ? Lanes::Bits<T>(math_.work) : toCopy;
            Lanes::Narrow(ordered, y, tile_.elements);
        }
        if (transposes) {
            const uint32_t perLane = SlabsPerLane(tiling_);
            const Stored transposed = perLane > 1 ? Lanes::Bits<T>(spare) : ordered;
            if (perLane > 1) {
                SwapAxes(transposed, ordered, tile_.rows, perLane, tile_.columns * tiling_.lanes);
            }
            Transpose<kToLanes>(transposed, toCopy, tiling_.lanes, LaneLength(perLane), tiling_.pitch);
        }
    }

    // A wrapped tile needs a weight's positions in the lanes of each of its slabs.
    __aicore__ inline Pieces WeightPieces() const
    {
        return tiling_.layout == kWrapped ? InLanes({tile_.slabs, 0, tiling_.pitch}, tile_.positions, tile_.rows,
                                                    tiling_.slabs * tiling_.pitch)
                                          : InLanes({1, 0, 0}, tile_.positions, tile_.positions, tiling_.tileElements);
    }

    // Gives each element of a tile the weight of its position.
    __aicore__ inline void UnpackWeight(const Tensor& weight, const Stored& copied, const Tensor& spare) const
    {
        const uint32_t width = tile_.width;
        if (tiling_.layout == kWrapped) {
            Transpose<kToColumns>(Lanes::Bits<T>(spare), copied, tiling_.lanes, tile_.rows, tiling_.pitch);
            const Tensor byLane = Widened(math_.work, Lanes::Bits<T>(spare), tile_.rows * tiling_.lanes);
            for (uint32_t at = 0; at < width; at += tiling_.lanes) {
                Assign<Computed>({weight[at], width}, {byLane, tiling_.lanes}, tile_.rows, tiling_.lanes);
            }
        } else if (InRows<Buffers>(tiling_)) {
            // A widened weight is its own first row.
            const uint32_t done = kWidened ? 1 : 0;
            const Tensor row = Widened(weight, copied, tile_.positions);
            Assign<Computed>({weight[done * width], width}, {row, 0}, tile_.rows - done, tile_.positions);
        } else {
            const Tensor column = Widened(math_.work, copied, tile_.rows);
            const Tensor blocks = math_.work[Schedule::RoundUp(tile_.rows, kPerBlock)];
            Assign<Computed>({weight, width}, OneForEachRow(column, tile_.rows, blocks), tile_.rows, width);
        }
    }

private:
    __aicore__ inline uint32_t LaneLength(uint32_t perLane) const { return perLane * tile_.rows * tile_.columns; }

    __aicore__ inline static Tensor Widened(const Tensor& to, const Stored& x, uint32_t count)
    {
        if constexpr (kWidened) {
            Lanes::Widen(to, x, count);
            return to;
        } else {
            return x;
        }
    }

    const LineMath<Computed, Buffers>& math_;
    const TilingData& tiling_;
    const Tile& tile_;
};

}  // namespace AlongAxis
