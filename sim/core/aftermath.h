// What a call leaves behind besides its results, where the toolkit makes it of several instructions.
#pragma once

#include <optional>

#include "opsim/instruction.h"

namespace opsim {

// Flags that a call sets and waits for at its end. They are passed in this order.
enum InnerFlags : uint8_t {
    kNoFlags = 0,
    kVectorToScalar = 1,
    kScalarToVector = 2,
    kScalarToCopyOut = 4,
    // The scalar unit fetches the result and writes dst itself.
    kThroughScalarUnit = kVectorToScalar | kScalarToVector | kScalarToCopyOut,
};

struct Aftermath {
    std::optional<MaskBits> mask = {};  // none where the register stays as it was
    bool endsCounterMode = false;
    unsigned flags = kNoFlags;
};

constexpr MaskBits kFullMask = {UINT64_MAX, UINT64_MAX};
// How the count forms and most high-level calls end.
constexpr Aftermath kDefaultMaskState = {kFullMask, true};

// A contiguous mask.
constexpr MaskBits FirstBits(uint64_t count)
{
    const auto word = [](uint64_t bits) { return bits >= 64 ? UINT64_MAX : (uint64_t{1} << bits) - 1; };
    return {word(count), count > 64 ? word(count - 64) : 0};
}

// Brings it about on the calling core.
void Leave(Aftermath aftermath, CallSite at);

}  // namespace opsim
