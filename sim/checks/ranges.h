// Arithmetic on half-open ranges.
#pragma once

#include "core/operation.h"

namespace opsim {

constexpr Range kEverything{0, UINT64_MAX};

constexpr uint64_t Min(uint64_t a, uint64_t b) { return a < b ? a : b; }
constexpr uint64_t Max(uint64_t a, uint64_t b) { return a < b ? b : a; }

constexpr bool IsEmpty(Range range) { return range.begin >= range.end; }
constexpr Range Common(Range a, Range b) { return {Max(a.begin, b.begin), Min(a.end, b.end)}; }
constexpr bool Meet(Range a, Range b) { return !IsEmpty(Common(a, b)); }

// A range that wrapped around, as a negative index makes it, lies in nothing.
constexpr bool Contains(Range outer, Range inner)
{
    return outer.begin <= inner.begin && inner.begin <= inner.end && inner.end <= outer.end;
}

// `unit` is a power of two.
constexpr Range RoundedOut(Range range, uint64_t unit) { return {range.begin & -unit, (range.end + unit - 1) & -unit}; }

}  // namespace opsim
