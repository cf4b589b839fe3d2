// What the host tells the kernel about Pad and UnPad. CANN's further fields steer its own loops, so they are left out.
#pragma once

#include <cstdint>

namespace AscendC::tiling {

struct PadTiling {
    uint32_t srcHeight = 0;
    uint32_t srcWidth = 0;
    uint32_t srcOriWidth = 0;
    uint32_t reserved = 0;
};

struct UnPadTiling {
    uint32_t srcHeight = 0;
    uint32_t srcWidth = 0;
};

}  // namespace AscendC::tiling
