// The enumerations of element types and formats, beside a kernel's macros of the same names.
//
// A kernel that has both may write `ge::DT_FLOAT16` as well as `#if ORIG_DTYPE_X == DT_FLOAT16`. So the macro becomes
// `OpsimFirstDataType * OpsimNumbered + 1`. The preprocessor takes both names for 0. The compiler finds the first
// wherever it finds the enumerators, and ends with a DataType.
#pragma once

#include <cstdint>

#include "graph/c_types.h"

#undef OPSIM_DTYPE_NUMBER
#undef OPSIM_FORMAT_NUMBER
#define OPSIM_DTYPE_NUMBER(name, number) name
#define OPSIM_FORMAT_NUMBER(name, number) name

namespace ge {

#define OPSIM_ENUMERATOR(name, number, bytes) DT_##name = number,
enum DataType { OPSIM_GE_DATA_TYPES(OPSIM_ENUMERATOR) DT_MAX, OpsimFirstDataType = 0 };
#undef OPSIM_ENUMERATOR

// The underlying type is fixed because a format may carry a sub-format and a C0 in its upper bytes.
#define OPSIM_ENUMERATOR(name, number) FORMAT_##name = number,
enum Format : uint32_t { OPSIM_GE_FORMATS(OPSIM_ENUMERATOR) FORMAT_END, FORMAT_MAX = 0xff, OpsimFirstFormat = 0 };
#undef OPSIM_ENUMERATOR

}  // namespace ge

namespace opsim::numbered {

// These take part in nothing else, so what would tear the macro apart does not compile.
struct Mark {};
template <typename Enumeration>
struct First {
    friend constexpr Enumeration operator+(First, int number) { return static_cast<Enumeration>(number); }
    friend constexpr int64_t operator+(int64_t left, First) { return left; }
};
constexpr First<ge::DataType> operator*(ge::DataType, Mark) { return {}; }
constexpr First<ge::Format> operator*(ge::Format, Mark) { return {}; }

}  // namespace opsim::numbered

constexpr opsim::numbered::Mark OpsimNumbered;
using ge::OpsimFirstDataType, ge::OpsimFirstFormat;

#undef OPSIM_DTYPE_NUMBER
#undef OPSIM_FORMAT_NUMBER
#define OPSIM_DTYPE_NUMBER(name, number) OpsimFirstDataType* OpsimNumbered + number
#define OPSIM_FORMAT_NUMBER(name, number) OpsimFirstFormat* OpsimNumbered + number
