#pragma once

#include <cstdint>

struct CarelessTilingData {
    uint64_t total;
};
