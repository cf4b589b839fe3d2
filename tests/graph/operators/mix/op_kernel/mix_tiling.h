#pragma once

#include <cstdint>

struct MixTiling {
    uint32_t elements;
    float scale;
};
