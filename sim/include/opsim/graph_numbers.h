// The enumerations of element types and formats, beside a kernel's macros of the same names.
//
// A kernel that has both may write `ge::DT_FLOAT16` as well as `#if ORIG_DTYPE_X == DT_FLOAT16`. So the macro becomes
// `OpsimFirstDataType + 1`: the preprocessor takes the name for 0, and the compiler finds it inside ge and outside.
#pragma once

#include <cstdint>
#include <type_traits>

#include "graph/c_types.h"

#undef OPSIM_DTYPE_NUMBER
#undef OPSIM_FORMAT_NUMBER
#define OPSIM_DTYPE_NUMBER(name, number) name
#define OPSIM_FORMAT_NUMBER(name, number) name

namespace ge {

#define OPSIM_ENUMERATOR(name, number, bytes) DT_##name = number,
enum DataType { OPSIM_GE_DATA_TYPES(OPSIM_ENUMERATOR) DT_MAX };
#undef OPSIM_ENUMERATOR

// The underlying type is fixed because a format may carry a sub-format and a C0 in its upper bytes.
#define OPSIM_ENUMERATOR(name, number) FORMAT_##name = number,
enum Format : uint32_t { OPSIM_GE_FORMATS(OPSIM_ENUMERATOR) FORMAT_END, FORMAT_MAX = 0xff };
#undef OPSIM_ENUMERATOR

// It takes part in sums and casts only, so what would bind more tightly than the macro's + does not compile.
template <typename Enumeration>
struct OpsimFirst {
    friend constexpr Enumeration operator+(OpsimFirst, int number) { return static_cast<Enumeration>(number); }
    friend constexpr int64_t operator+(int64_t left, OpsimFirst) { return left; }
    template <typename T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
    constexpr explicit operator T() const
    {
        return 0;
    }
};

constexpr OpsimFirst<DataType> OpsimFirstDataType;
constexpr OpsimFirst<Format> OpsimFirstFormat;

}  // namespace ge

using ge::OpsimFirstDataType, ge::OpsimFirstFormat;

#undef OPSIM_DTYPE_NUMBER
#undef OPSIM_FORMAT_NUMBER
#define OPSIM_DTYPE_NUMBER(name, number) OpsimFirstDataType + number
#define OPSIM_FORMAT_NUMBER(name, number) OpsimFirstFormat + number
