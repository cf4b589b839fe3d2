// Qualifiers: what the device compiler predefines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

// The architecture macros and the chip's other facts, generated from its file in sim/chips.
#include "opsim_chip.h"

// The attribute changes nothing, but shows in the dump that scripts/opsmath/build/device_subset.py reads.
#define __aicore__ __attribute__((no_icf))
#define __global__
#define __host__
#define __host_aicore__ __aicore__
#define __vector__ __aicore__
#define __mix__(cubeCores, vectorCores) OPSIM_WITH_CUBE_CORES_##cubeCores
#define OPSIM_WITH_CUBE_CORES_0
#define OPSIM_WITH_CUBE_CORES_1 _Pragma("GCC error \"the simulator has no cube unit, which __mix__(1, n) starts\"")
#define __schedmode__(mode)
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __BLOCK_LOCAL__ _Pragma("GCC error \"the simulator lacks __BLOCK_LOCAL__: its cores share all globals\"")
#define __tiling_data_ptr__
#define __forceinline__ inline
#define __sync_alias__
#define __sync_noalias__
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)

#define GM_ADDR uint8_t*
#define UB_ADDR uint8_t*

#define SPLIT_CORE_VEC
#define ASCEND_IS_AICORE constexpr(false)
#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#define ASCEND_IS_NOT_AIV constexpr(false)
#define ASCEND_IS_NOT_AIC constexpr(true)

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

namespace opsim {

// False, but only once a template is instantiated: for the static_assert that names what is lacking.
template <typename...>
constexpr bool kNever = false;

}  // namespace opsim
