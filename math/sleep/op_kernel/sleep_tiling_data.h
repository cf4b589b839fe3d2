#pragma once

#include <cstdint>

struct SleepTilingData {
    int64_t ticks;  // of the system counter; 0 does not wait
};
