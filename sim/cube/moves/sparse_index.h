// The buffer beside the L0B that LoadDataWithSparse fills and MmadWithSparse reads. It is attached to a cube core.
#pragma once

#include <cstdint>

namespace opsim {

struct SparseIndex {
    static constexpr uint32_t kFractals = 128;
    static constexpr uint32_t kBytesPerFractal = 128;

    uint8_t bytes[kFractals * kBytesPerFractal] = {};  // two bits for each byte of the L0B, from the low bits up
    bool isLoaded[kFractals] = {};
};

}  // namespace opsim
