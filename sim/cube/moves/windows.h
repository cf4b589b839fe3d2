// The geometry of a 3D load. A window slides over a feature map, and gives a row of a matrix at each place. The load
// takes part of that matrix, in strips of one block's width, and lays it out in fractals.
#pragma once

#include "cube/load_params.h"
#include "cube/moves/transposes.h"

namespace opsim::moves {

// The feature map's width or its height, in pixels.
struct Axis {
    int64_t Padded() const { return padBefore + size + padAfter; }
    int64_t Reach() const { return (window - 1) * dilation + 1; }  // of the window
    int64_t Places() const { return (Padded() - Reach()) / stride + 1; }
    bool IsPlain() const { return window == 1 && stride == 1 && padBefore + padAfter == 0; }
    // Negative in the padding.
    int64_t Pixel(int64_t place, int64_t tap) const
    {
        const int64_t pixel = place * stride + tap * dilation - padBefore;
        return pixel < size ? pixel : -1;
    }

    int64_t size;
    int64_t padBefore = 0;
    int64_t padAfter = 0;
    int64_t window = 1;
    int64_t stride = 1;
    int64_t dilation = 1;
};

// The rows or the columns that are taken, in elements. Repeats are laid end to end, each in whole fractals.
struct Span {
    int64_t FractalsEach() const { return DivideUp(count, unit); }
    int64_t Fractals() const { return FractalsEach() * repeats; }
    int64_t Start(int64_t repeat) const { return first + repeat * repeatStride * unit; }

    int64_t first;
    int64_t count;
    int64_t unit;  // a fractal's side
    int64_t repeats = 1;
    int64_t repeatStride = 0;
};

// Part of a strip, which comes from one place.
struct Run {
    enum class Source : uint8_t { L1, Padding, Nothing };
    Source source;
    int64_t row;  // in the strip
    int64_t rows;
    int64_t column;  // likewise
    int64_t columns;
    uint64_t from;  // the address in the L1 of its first row; the others follow a block apart
};

struct Windows : ChipRecord {
    enum class Order : uint8_t { Zz, TransposedZz, Zn };

    int64_t Taps() const { return width.window * height.window; }
    int64_t RowsOfStrip() const { return rows.Fractals() * kFractalRows; }
    // The rows of a strip that stay together in dst.
    int64_t GroupRows() const { return order == Order::Zz ? kFractalRows : SlabRows(bits); }
    // The L0B has no use for a last group of eight rows without data. The L0A keeps room for it.
    int64_t Groups() const
    {
        const int64_t unused = order == Order::Zn ? rows.FractalsEach() * kFractalRows - rows.count : 0;
        return DivideUp(RowsOfStrip() - unused, GroupRows());
    }
    uint64_t GroupBytes() const { return GroupRows() * kBlockBytes; }

    // Where a group lies in dst. Transposed, two strips of eight columns share each fractal.
    uint64_t To(int64_t strip, int64_t group) const
    {
        const int shared = GroupRows() < static_cast<int64_t>(kFractalRows);
        const int64_t line = strip >> shared;
        const int64_t fractal = order == Order::TransposedZz ? line * Groups() + group
                                                             : group * ((columns.Fractals() + shared) >> shared) + line;
        return fractal * kFractalBytes + (strip & shared) * kFractalBytes / 2;
    }

    void ListRuns(int64_t strip, std::vector<Run>& runs) const;

    uint64_t base;  // of the feature map, in the L1
    uint32_t bits;
    Order order;
    int64_t channels;
    Axis width;
    Axis height;
    Span rows;
    Span columns;
    uint64_t boundary = 0;  // addresses wrap to the L1's start there, unless it is 0
    std::optional<uint64_t> padding = {};
    int64_t repeatMode = 0;
    bool isSmallK = false;
    bool mayEndAnywhere = false;  // is not held to whole fractals before the last
};

}  // namespace opsim::moves
