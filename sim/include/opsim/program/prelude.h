// Precedes each source that holds kernels and host code together.
#pragma once

#include <stdio.h>  // a kernel needs no header for printf

#include "basic_api/qualifiers.h"
#include "opsim/kernel_hooks.h"
#include "opsim/kernel_launch.h"

// The attribute changes nothing. It marks the kernels for scripts/opsmath/build/device_subset.py, or for libclang.
#undef __global__
#ifdef __clang__
#define __global__ __attribute__((annotate("kernel")))
#else
#define __global__ __attribute__((noclone))
#undef __kfc_workspace__  // for scripts/opsmath/run/rewrite.py
#endif

// The device compiler knows threadIdx and its kin without a header.
#ifdef OPSIM_ENABLE_SIMT
#include "simt_api/asc_simt.h"
#endif

#define __aicpu__ _Pragma("GCC error \"the simulator has no AI CPU, on which an __aicpu__ kernel runs\"")

// Host and kernel share the name, and a kernel's text is kept until its launch ends.
asm(".set printf, opsim_printf");

// Of --npu-soc. The user's own setting comes first.
#ifdef OPSIM_PROGRAMS_CHIP
extern "C" int setenv(const char* name, const char* value, int overwrites) noexcept;
__attribute__((constructor(101))) static void OpsimChooseChip() { setenv("OPSMATH_SIM_CHIP", OPSIM_PROGRAMS_CHIP, 0); }
#endif
