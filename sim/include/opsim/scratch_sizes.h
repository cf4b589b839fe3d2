// What the tables of temporary space share.
#pragma once

#include <cstdint>

namespace opsim::scratch {

// In bytes. A call works with `least`, and gains nothing beyond `most`. For a few small shapes, the toolkit's `most` is
// below its `least`.
struct Sizes {
    static constexpr uint32_t Narrowed(uint64_t bytes) { return bytes > UINT32_MAX ? UINT32_MAX / 32 * 32 : bytes; }

    constexpr uint32_t Least() const { return Narrowed(least); }
    constexpr uint32_t Most() const { return Narrowed(most); }
    constexpr void Tell(uint32_t& maxValue, uint32_t& minValue) const
    {
        maxValue = Most();
        minValue = Least();
    }

    uint64_t least = 0;
    uint64_t most = least;
};

constexpr uint64_t kBlock = 32;
constexpr uint64_t kRepeat = 256;
constexpr uint64_t kFloat = 4;

constexpr uint64_t Max(uint64_t x, uint64_t y) { return x > y ? x : y; }
constexpr uint64_t Min(uint64_t x, uint64_t y) { return x < y ? x : y; }
constexpr uint64_t Pieces(uint64_t whole, uint64_t piece) { return (whole + piece - 1) / piece; }
constexpr uint64_t RoundUp(uint64_t value, uint64_t unit) { return Pieces(value, unit) * unit; }
constexpr uint64_t InBlocks(uint64_t bytes) { return RoundUp(bytes, kBlock); }
constexpr uint64_t PerBlock(uint32_t typeSize) { return kBlock / Min(Max(typeSize, 1), kBlock); }

struct Matrix {
    // All of the first `axes` but the last count as rows.
    template <typename Shape>
    static Matrix Of(const Shape& shape, uint64_t axes = UINT64_MAX)
    {
        Matrix matrix;
        for (uint64_t axis = 0; axis < Min(axes, shape.GetDimNum()); ++axis) {
            matrix.rows *= matrix.columns;
            matrix.columns = shape.GetDim(axis) > 0 ? shape.GetDim(axis) : 0;
        }
        return matrix;
    }

    constexpr uint64_t elements() const { return rows * columns; }

    uint64_t rows = 1;
    uint64_t columns = 1;
};

}  // namespace opsim::scratch
