// An operator that gives each row of a matrix as an output of its own.
#pragma once

#include <cstdint>

struct UnstackTilingData {
    int64_t rows;
    int64_t width;
};
