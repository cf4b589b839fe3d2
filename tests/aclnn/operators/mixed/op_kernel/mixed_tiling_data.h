#pragma once

#include <cstdint>

struct MixedTiling {
    static constexpr int kFactCount = 9;

    int64_t length;
    int64_t termCount;
    bool hasBias;
    float facts[kFactCount];
};
