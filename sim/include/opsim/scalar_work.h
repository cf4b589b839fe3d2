// What each block of a kernel's machine code stands for in plain C++. scripts/opsmath/build/counting.py writes these
// records into the kernels that are compiled to be timed.
#pragma once

#include <cstdint>

namespace opsim {

// The part of one block that comes from one source line. The parts of a block follow each other.
struct BlockPart {
    const void* block;  // the return address of its call of opsim_count_block
    const char* file;
    uint32_t line;
    uint32_t operations;
    uint32_t divisions;
};

}  // namespace opsim

extern "C" void opsim_add_block_parts(const opsim::BlockPart* begin, const opsim::BlockPart* end);
