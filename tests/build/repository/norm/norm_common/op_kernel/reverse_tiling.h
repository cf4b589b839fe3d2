#pragma once

#include <cstdint>

struct ReverseTiling {
    int64_t count;
    float offset;
};
