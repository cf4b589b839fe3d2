#pragma once

#include <cstdint>

struct NaiveTilingData {
    int64_t total;
    int64_t tile;
    int64_t peek;  // makes the kernel's course depend on its data
};
