// How the bursts of a copy lie, and what all copies made of bursts share.
#pragma once

#include "core/core.h"
#include "core/sizes.h"

namespace opsim {

constexpr int64_t kMaxBursts = 4095;
constexpr int64_t kMaxBlocks = 65535;
constexpr int64_t kMaxBytes = 2097151;

// All lengths are in bytes; a pitch runs from one burst's start to the next's.
struct CopyLayout {
    // What a padded copy into the UB puts around each burst.
    enum class Filler : uint8_t {
        FirstElement,  // as the manual says; boards have been seen to keep the old bytes, so it counts as undefined
        Arbitrary,
        Value,
        None,  // the next burst follows at once
    };

    uint64_t count;
    uint64_t bytes;
    uint64_t srcPitch = 0;
    uint64_t dstPitch = 0;
    uint64_t left = 0;
    uint64_t right = 0;
    Filler filler = Filler::FirstElement;
};

inline bool IsGlobal(const Operand& operand) { return operand.address.space == Space::Global; }

// The bytes that each burst writes, padding included.
inline uint64_t WrittenBytes(const Instruction& copy)
{
    const CopyLayout& layout = *copy.parameters.copy;
    return IsGlobal(copy.dst) || layout.filler == CopyLayout::Filler::None
               ? layout.bytes
               : WholeBlocks(layout.left + layout.bytes + layout.right);
}

void TouchApart(Footprint& footprint, uint64_t count, uint64_t bytes, uint64_t pitch);
// States the limits of a copy whose lengths are in bytes.
bool RequireBytesAndPadding(const Instruction& copy, Footprint& footprint);
uint64_t ExecuteBursts(const Instruction& copy, Core& core);
void FollowBursts(const Instruction& copy, const Core& core, FlowSink& sink);

}  // namespace opsim
