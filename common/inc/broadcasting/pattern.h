// Where the bytes of a tile come from in one input.
#pragma once

#include "broadcasting/layout.h"

namespace Broadcasting {

// Innermost axis first. Even axes run through the input, beginning with the bytes of an element.
// Odd ones repeat what lies inside them.
struct Pattern {
    explicit Pattern(uint64_t runBytes) : lengths{runBytes}, bytes(runBytes), sourceBytes(runBytes) {}

    static bool Repeats(uint32_t axis) { return axis % 2 != 0; }

    void Append(uint64_t length, bool repeated)
    {
        if (length == 1 || repeated == Repeats(rank - 1)) {
            lengths[rank - 1] *= length;
        } else {
            lengths[rank++] = length;
        }
        bytes *= length;
        sourceBytes *= repeated ? 1 : length;
    }

    // Adds the axes of `other` from `first` up to `end`.
    void Append(const Pattern& other, uint32_t first, uint32_t end)
    {
        for (uint32_t axis = first; axis < end; ++axis) {
            Append(other.lengths[axis], Repeats(axis));
        }
    }

    uint32_t rank = 1;
    uint64_t lengths[kMaxRank + 2];
    uint64_t bytes;
    uint64_t sourceBytes;
};

}  // namespace Broadcasting
