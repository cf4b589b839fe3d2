// Sizes and whole-number arithmetic that all schedules use. Compiled for the host and for the kernel.
#pragma once

#include <cstdint>

namespace Schedule {

// Copies run at full speed when they start on a multiple of this.
constexpr uint32_t kBlockBytes = 512;
// The top of the UB belongs to Select and the high-level APIs.
constexpr uint64_t kApiScratchBytes = 8 * 1024;

constexpr uint64_t CeilDiv(uint64_t value, uint64_t step) { return value / step + (value % step != 0 ? 1 : 0); }
constexpr uint64_t RoundUp(uint64_t value, uint64_t step) { return CeilDiv(value, step) * step; }
constexpr uint64_t RoundDown(uint64_t value, uint64_t step) { return value / step * step; }
constexpr uint64_t Min(uint64_t a, uint64_t b) { return a < b ? a : b; }
constexpr uint64_t Max(uint64_t a, uint64_t b) { return a < b ? b : a; }

}  // namespace Schedule
