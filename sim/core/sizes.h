// Sizes in bytes.
#pragma once

#include "opsim/instruction.h"

namespace opsim {

constexpr uint64_t DivideUp(uint64_t value, uint64_t divisor) { return (value + divisor - 1) / divisor; }
constexpr uint64_t WholeBlocks(uint64_t bytes) { return DivideUp(bytes, kBlockBytes) * kBlockBytes; }

// Copies move int4b_t in pairs.
constexpr uint32_t ElementBytes(const Operand& operand) { return (BitsOf(operand.dtype) + 7) / 8; }

}  // namespace opsim
