// Filling bytes with one element.
#pragma once

#include <cstdint>
#include <cstring>

namespace opsim::moves {

// `bytes` is a multiple of four, and an element has at most 32 bits.
inline void FillWith(uint8_t* to, uint64_t bytes, uint64_t element, uint32_t bits)
{
    const uint64_t ones = (uint64_t{1} << bits) - 1;
    const auto word = static_cast<uint32_t>((element & ones) * (UINT32_MAX / ones));
    for (uint64_t offset = 0; offset < bytes; offset += sizeof(word)) {
        std::memcpy(to + offset, &word, sizeof(word));
    }
}

}  // namespace opsim::moves
