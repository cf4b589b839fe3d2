// Precedes a kernel that is compiled to be timed.
#pragma once

// The command line must define it too, wherever another header may include the API before this one.
#define OPSIM_COUNTED

#include "kernel_operator.h"
#include "opsim/scalar_work.h"

// The device's compiler inlines all of a kernel, so that constants fold across its functions.
#undef __global__
#define __global__ __attribute__((flatten, noclone))
#ifdef __simd_vf__
#undef __simd_vf__
#define __simd_vf__ __aicore__ __attribute__((flatten))
#endif

asm(".set __sanitizer_cov_trace_pc, opsim_count_block");

// The linker defines both.
extern "C" __attribute__((visibility("hidden"))) const opsim::BlockPart __start_opsim_blocks[], __stop_opsim_blocks[];

__attribute__((constructor)) static void OpsimAddBlockParts()
{
    opsim_add_block_parts(__start_opsim_blocks, __stop_opsim_blocks);
}
