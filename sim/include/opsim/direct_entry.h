// Compiled into each library of scripts/opsmath/direct.py, to call any of its kernels.
#pragma once

#include <cstdint>

#include "opsim/kernel_hooks.h"

// 16 arguments, then the kernel of each side. Both host ABIs let a function ignore the arguments that it does not
// declare.
extern "C" void opsim_direct_entry(uint8_t* const* words)
{
    using Word = uint8_t*;
    using Kernel =
        void (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);
#ifdef OPSIM_CUBE_SIDE
    const auto kernel = reinterpret_cast<Kernel>(words[17]);
#else
    const auto kernel = reinterpret_cast<Kernel>(words[16]);
#endif
    kernel(words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7], words[8], words[9],
           words[10], words[11], words[12], words[13], words[14], words[15]);
}
