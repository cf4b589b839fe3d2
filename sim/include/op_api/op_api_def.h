// Limits that the op_api code of ops-math shares.
#pragma once

#include <cstddef>

namespace op {

constexpr size_t BN_MIN_SUPPORT_DIMS_NUMS = 2;
constexpr size_t MAX_SUPPORT_DIMS_NUMS = 8;
constexpr size_t MAX_MASK_LEN64 = 64;

}  // namespace op
