#pragma once

#include "elementwise/layout.h"

using RoundBuffers = Elementwise::Buffers</* inputs */ 1, /* scratch tiles */ 0>;

struct RoundTilingData {
    Elementwise::TilingData schedule;
    float scale;      // 10 to the power of |decimals|
    uint32_t toTens;  // decimals is negative
};
