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

// Nor do these, of which each stands for one core of a block; see scripts/opsmath/build/kernel_types.py.
#define __vector__ __aicore__ __attribute__((no_instrument_function))
#if OPSIM_HAS_CUBE
#define __cube__ __aicore__ __attribute__((no_profile_instrument_function))
#else
#define __cube__ \
    _Pragma("GCC error \"the simulator has no cube unit for this chip, which __cube__ and __mix__(1, n) start\"")
#endif
#define __mix__(cubes, vectors) OPSIM_MIX(cubes, vectors)
#define OPSIM_MIX(cubes, vectors) OPSIM_MIX_SECOND(OPSIM_MIX_##cubes##_##vectors, OPSIM_NO_SUCH_MIX, )()
#define OPSIM_MIX_SECOND(...) OPSIM_MIX_SECOND_OF(__VA_ARGS__)
#define OPSIM_MIX_SECOND_OF(first, second, ...) second
#define OPSIM_NO_SUCH_MIX() _Pragma("GCC error \"__mix__ takes (1, 0), (0, 1), (1, 1) or (1, 2)\"")
#define OPSIM_MIX_0_1 , OPSIM_STARTS_0_1
#define OPSIM_MIX_1_0 , OPSIM_STARTS_1_0
#define OPSIM_MIX_1_1 , OPSIM_STARTS_1_1
#define OPSIM_MIX_1_2 , OPSIM_STARTS_1_2
#define OPSIM_STARTS_0_1() __vector__
#define OPSIM_STARTS_1_0() __cube__
#define OPSIM_STARTS_1_1() __cube__ __vector__
#define OPSIM_STARTS_1_2() __cube__ __vector__ __attribute__((no_stack_protector))

// Every launch has its cores to itself, as in batch mode.
#define __schedmode__(mode)
// In a program, scripts/opsmath/run/rewrite.py gives it its meaning.
#define __kfc_workspace__
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __biasbuf__
// See sim/core/block_locals.h.
#define __BLOCK_LOCAL__ __attribute__((aligned(256))) thread_local
#define __tiling_data_ptr__
#define __forceinline__ inline
#define __sync_alias__
#define __sync_noalias__
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)

#define GM_ADDR uint8_t*
#define UB_ADDR uint8_t*

// A kernel that starts cube cores is compiled once more for those.
#ifdef OPSIM_CUBE_SIDE
#define SPLIT_CORE_CUBE
#define OPSIM_ON_CUBE true
#else
#define SPLIT_CORE_VEC
#define OPSIM_ON_CUBE false
#endif
#define ASCEND_IS_AICORE constexpr(false)
#define ASCEND_IS_AIV constexpr(!OPSIM_ON_CUBE)
#define ASCEND_IS_AIC constexpr(OPSIM_ON_CUBE)
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

// The object that has these bytes, also at compile time.
template <typename T>
constexpr T convert_from_bytes(const uint8_t* bytes)
{
    struct {
        uint8_t bytes[sizeof(T)];
    } copy = {};
    for (size_t index = 0; index < sizeof(T); ++index) {
        copy.bytes[index] = bytes[index];
    }
    return __builtin_bit_cast(T, copy);
}

namespace opsim {

// False, but only once a template is instantiated: for the static_assert that names what is lacking.
template <typename...>
constexpr bool kNever = false;

}  // namespace opsim
