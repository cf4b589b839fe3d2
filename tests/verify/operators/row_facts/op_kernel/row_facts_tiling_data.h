#pragma once
#include <cstdint>

enum Way : int64_t { kRight, kNaive, kByReciprocal };

struct RowFactsTilingData {
    int64_t rows;
    int64_t length;
    int64_t way;
};
