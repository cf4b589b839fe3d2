// Template tiling keys. The host encodes them; for a kernel, the build reads the declarations through the
// preprocessor, and compiles the instances that they select.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "graph/c_types.h"

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))

constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;

#if defined(ASCENDC_TPL_KERNEL) || defined(__CCE_AICORE__)

// The build's probe has its own. These only see to it that an unknown kind of item is an error.
#ifndef OPSIM_TPL_ITEM
#define OPSIM_TPL_ITEM(kind, name, ...) 0
#define OPSIM_TPL_LIST(kind, ...) sizeof(std::initializer_list<size_t>{__VA_ARGS__})
#endif

#define ASCENDC_TPL_ARGS_DECL(type, ...) static_assert(OPSIM_TPL_LIST("declare", __VA_ARGS__) != 0);
#define ASCENDC_TPL_DTYPE_DECL(name, ...) OPSIM_TPL_ITEM("number", #name, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) OPSIM_TPL_ITEM("datatype", #name, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) OPSIM_TPL_ITEM("format", #name, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(name, ...) OPSIM_TPL_ITEM("uint", #name, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) OPSIM_TPL_ITEM("flag", #name, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_DTYPE_DECL

#define ASCENDC_TPL_SEL(...) static_assert(OPSIM_TPL_LIST("select", __VA_ARGS__) != 0);
#define ASCENDC_TPL_ARGS_SEL(...) OPSIM_TPL_LIST("selection", __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DATATYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_FORMAT_DECL
#define ASCENDC_TPL_UINT_SEL ASCENDC_TPL_UINT_DECL
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) OPSIM_TPL_ITEM("kernel_type", #name, __VA_ARGS__)
#define ASCENDC_TPL_TILING_STRUCT_SEL(name, ...) OPSIM_TPL_ITEM("tiling_struct", #name, )
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) OPSIM_TPL_ITEM("kernel_type", "", __VA_ARGS__)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) OPSIM_TPL_ITEM("option", "deterministic", )

#else

namespace opsim {

struct KeyArgument {
    const char* name;
    uint32_t bits;
    // Empty where the value itself is encoded. Otherwise a mode and its values, among which the position is encoded.
    std::initializer_list<uint64_t> declared;
};

// The first argument takes the lowest bits. INVALID_TILING_KEY, with the error recorded, for an undeclared value.
uint64_t EncodeTilingKey(std::initializer_list<KeyArgument> arguments, std::initializer_list<uint64_t> values);

}  // namespace opsim

#define ASCENDC_TPL_ARGS_DECL(type, ...)                                                                \
    [[maybe_unused]] static inline uint64_t OpsimTilingKey(std::initializer_list<uint64_t> opsimValues) \
    {                                                                                                   \
        return opsim::EncodeTilingKey({__VA_ARGS__}, opsimValues);                                      \
    }
#define ASCENDC_TPL_DTYPE_DECL(name, ...) (opsim::KeyArgument{#name, ASCENDC_TPL_8_BW, {}})
#define ASCENDC_TPL_DATATYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_BOOL_DECL(name, ...) (opsim::KeyArgument{#name, ASCENDC_TPL_1_BW, {}})
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) (opsim::KeyArgument{#name, bits, {__VA_ARGS__}})
#define ASCENDC_TPL_SEL(...)

#define GET_TPL_TILING_KEY(...) OpsimTilingKey({__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) static_cast<void>((context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__)))

#endif
