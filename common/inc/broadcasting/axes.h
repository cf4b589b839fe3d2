// The axes of a call, merged as far as its broadcasting allows.
#pragma once

#include "broadcasting/layout.h"

namespace Broadcasting {

struct Axis {
    bool Repeats(uint32_t input) const { return (repeating >> input & 1) != 0; }

    uint64_t length;
    uint64_t repeating;  // a bit for each input that has one element along it
};

// Innermost first. Neighbours differ in which inputs they repeat, and only a single axis can have a length of 1.
struct Axes {
    // Adds an axis outside those so far.
    void Append(const Axis& axis)
    {
        if (elements == 1) {
            all[0] = axis;
        } else if (axis.length == 1 || axis.repeating == all[rank - 1].repeating) {
            all[rank - 1].length *= axis.length;
        } else {
            all[rank++] = axis;
        }
        elements *= axis.length;
    }

    uint32_t rank = 1;
    Axis all[kMaxRank] = {{1, 0}};
    uint64_t elements = 1;
};

}  // namespace Broadcasting
