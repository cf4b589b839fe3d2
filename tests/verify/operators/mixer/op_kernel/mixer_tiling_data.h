// An operator with every kind of parameter. reference.py says what it computes.
#pragma once

#include <cstdint>

struct MixerTilingData {
    uint32_t size;
    uint32_t partCount;
    float gain;
    float shift;
    float biasSign;  // 0 without a bias
    float sign;
};
