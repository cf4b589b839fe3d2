// Element types, formats and their sizes on the host.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "graph/c_types.h"
#include "graph/error_codes.h"
#include "opsim/graph_numbers.h"

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;
using vector_bit_t = std::vector<bool>;

constexpr int64_t SHAPE_RANGE_LOWER_LIMIT = 0;
constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;
static const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM};
static const std::vector<int64_t> UNKNOWN_RANK = {UNKNOWN_DIM_NUM};
constexpr int32_t kDataTypeSizeBitOffset = 1000;
constexpr uint32_t kBitNumOfOneByte = 8;

enum DeviceType { NPU = 0, CPU = 1 };
enum Placement { kPlacementHost = 0, kPlacementDevice = 1, kPlacementEnd };

// Bytes; kDataTypeSizeBitOffset + bits for a type narrower than a byte; -1 for a type without a size.
inline int GetSizeByDataType(DataType dtype)
{
#define OPSIM_CASE(name, number, bytes) \
    case number: return bytes;
    switch (dtype) {
        OPSIM_GE_DATA_TYPES(OPSIM_CASE)
        default: return -1;
    }
#undef OPSIM_CASE
}

// Rounded up to whole bytes; -1 for a negative count, a type without a size, or an overflow.
inline int64_t GetSizeInBytes(int64_t elementCount, DataType dtype)
{
    const int size = GetSizeByDataType(dtype);
    int64_t total = 0;
    if (elementCount < 0 || size < 0 || __builtin_mul_overflow(elementCount, size % kDataTypeSizeBitOffset, &total)) {
        return -1;
    }
    return size > kDataTypeSizeBitOffset ? total / kBitNumOfOneByte + (total % kBitNumOfOneByte != 0) : total;
}

// From the lowest bit: 8 bits of primary format, 16 of sub-format, 4 of C0 (its logarithm plus one).
constexpr int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }
constexpr int32_t GetSubFormat(int32_t format) { return format >> 8 & 0xffff; }
constexpr int32_t GetC0Format(int32_t format) { return format >> 24 & 0xf; }
constexpr bool HasSubFormat(int32_t format) { return GetSubFormat(format) != 0; }
constexpr bool HasC0Format(int32_t format) { return GetC0Format(format) != 0; }
constexpr int64_t GetC0Value(int32_t format) { return HasC0Format(format) ? 1 << (GetC0Format(format) - 1) : -1; }
constexpr int32_t GetFormatFromSub(int32_t primary, int32_t sub) { return (primary & 0xff) | (sub & 0xffff) << 8; }
constexpr int32_t GetFormatFromC0(int32_t format, int32_t c0) { return (format & 0xffffff) | (c0 & 0xf) << 24; }
constexpr int32_t GetFormatFromSubAndC0(int32_t primary, int32_t sub, int32_t c0)
{
    return GetFormatFromC0(GetFormatFromSub(primary, sub), c0);
}

inline const char_t* GetFormatName(Format format)
{
#define OPSIM_CASE(name, number) \
    case number: return #name;
    switch (GetPrimaryFormat(format)) {
        OPSIM_GE_FORMATS(OPSIM_CASE)
        default: return "RESERVED";
    }
#undef OPSIM_CASE
}

}  // namespace ge
