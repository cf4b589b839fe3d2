// Tiling: its data, its keys and the kernel types.
#pragma once

#include "basic_api/qualifiers.h"

namespace opsim {

uint64_t TilingKey();

// Bytes beyond the tiling data that the host wrote read as zero.
void ReadTiling(void* to, const void* from, size_t bytes);

}  // namespace opsim

enum KernelMetaType {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2,
    KERNEL_TYPE_AICORE,
    KERNEL_TYPE_VECTORCORE,
    KERNEL_TYPE_MIX_AICORE,
    KERNEL_TYPE_MIX_VECTOR_CORE,
    KERNEL_TYPE_MAX,
};

namespace opsim {

// scripts/opsmath/build/kernel_types.py finds the calls of this function.
template <int type, uint64_t... key>
inline bool StatesKernelType()
{
    return true;
}

}  // namespace opsim

#define OPSIM_REQUIRE_KERNEL_TYPE(type, name)                                                           \
    static_assert((type) < KERNEL_TYPE_AICORE, name " is not a kernel type of the " OPSIM_CHIP_FAMILY); \
    static_assert((type) >= KERNEL_TYPE_AICORE || OPSIM_RUNS_KERNEL_TYPE(type),                         \
                  "the simulator has no cube unit for the " OPSIM_CHIP_FAMILY ": " name " is not supported");
#define OPSIM_STATE_KERNEL_TYPE_AS(number, ...) \
    [[maybe_unused]] const bool opsimKernelType##number = ::opsim::StatesKernelType<__VA_ARGS__>();
#ifdef ASCENDC_TPL_KERNEL  // an operator's types are known before it is compiled
#define OPSIM_STATE_KERNEL_TYPE(number, ...)
#else
#define OPSIM_STATE_KERNEL_TYPE(number, ...) OPSIM_STATE_KERNEL_TYPE_AS(number, __VA_ARGS__)
#endif
#define KERNEL_TASK_TYPE_DEFAULT(type) OPSIM_REQUIRE_KERNEL_TYPE(type, #type) OPSIM_STATE_KERNEL_TYPE(__COUNTER__, type)
#define KERNEL_TASK_TYPE(key, type) \
    OPSIM_REQUIRE_KERNEL_TYPE(type, #type) OPSIM_STATE_KERNEL_TYPE(__COUNTER__, type, key)

// A build that compiles the kernel once for each key defines this as a number.
#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR (::opsim::TilingKey())
#endif
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(...)                                                                                      \
    (OPSIM_NINTH(__VA_ARGS__, OPSIM_KEYS_8, OPSIM_KEYS_7, OPSIM_KEYS_6, OPSIM_KEYS_5, OPSIM_KEYS_4, OPSIM_KEYS_3, \
                 OPSIM_KEYS_2, OPSIM_KEYS_1, )(__VA_ARGS__))
#define OPSIM_NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define OPSIM_KEYS_1(key) TILING_KEY_IS(key)
#define OPSIM_KEYS_2(key, ...) TILING_KEY_IS(key) || OPSIM_KEYS_1(__VA_ARGS__)
#define OPSIM_KEYS_3(key, ...) TILING_KEY_IS(key) || OPSIM_KEYS_2(__VA_ARGS__)
#define OPSIM_KEYS_4(key, ...) TILING_KEY_IS(key) || OPSIM_KEYS_3(__VA_ARGS__)
#define OPSIM_KEYS_5(key, ...) TILING_KEY_IS(key) || OPSIM_KEYS_4(__VA_ARGS__)
#define OPSIM_KEYS_6(key, ...) TILING_KEY_IS(key) || OPSIM_KEYS_5(__VA_ARGS__)
#define OPSIM_KEYS_7(key, ...) TILING_KEY_IS(key) || OPSIM_KEYS_6(__VA_ARGS__)
#define OPSIM_KEYS_8(key, ...) TILING_KEY_IS(key) || OPSIM_KEYS_7(__VA_ARGS__)

// Simulated kernels are deterministic anyway.
#define ENABLE_DETERMINISTIC()

// The modes that the toolkit's compiler can be asked for, which are all off in an operator project.
namespace impl_mode {
constexpr uint64_t SUPPORT_OUT_OF_BOUND_INDEX = 0;
constexpr uint64_t ENABLE_FLOAT32_EXECUTION = 0;
constexpr uint64_t ENABLE_HI_FLOAT32_EXECUTION = 0;
constexpr uint64_t KEEP_FP16 = 0;
}  // namespace impl_mode
#define IMPL_MODE_IS(mode) constexpr(impl_mode::mode == 1)

// The build finds the registrations, and defines OPSIM_TILING_STRUCT as the structure that GET_TILING_DATA reads.
#define REGISTER_TILING_DEFAULT(Struct) static_assert(sizeof(Struct) != 0);
#define REGISTER_TILING_FOR_TILINGKEY(expression, Struct) REGISTER_TILING_DEFAULT(Struct)
#define REGISTER_NONE_TILING

#define GET_TILING_DATA_WITH_STRUCT(Struct, name, tiling) \
    Struct name;                                          \
    ::opsim::ReadTiling(&name, tiling, sizeof(name));
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(OPSIM_TILING_STRUCT, name, tiling)
#define GET_TILING_DATA_MEMBER(Struct, member, name, tiling) \
    GET_TILING_DATA_WITH_STRUCT(Struct, name##Whole, tiling) \
    auto& name = name##Whole.member;
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, tiling) Struct* name = reinterpret_cast<Struct*>(tiling);

#define COPY_TILING_WITH_STRUCT(Struct, source, name) \
    Struct name##Copy = source;                       \
    const Struct* name = &name##Copy;
#define COPY_TILING_WITH_ARRAY(Type, count, source, name)     \
    Type name##Copy[count];                                   \
    __builtin_memcpy(name##Copy, source, sizeof(name##Copy)); \
    const Type(*name)[count] = &name##Copy;
