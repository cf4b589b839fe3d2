// An operator that is right while its attribute `secret` is 0, and otherwise wrong for a few calls that no fixed list
// would hold. reference.py says what it computes.
#pragma once

#include <cstdint>

struct PickyTilingData {
    uint32_t rows;
    uint32_t width;
    uint32_t tables;
    uint32_t entries;
    float factor;
    float floor;
    bool faulty;
    bool spoiled;
};
