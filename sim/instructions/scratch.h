// Holding a high-level call to its minimum of scratch, in sharedTmpBuffer or in the UB that is left free.
#pragma once

#include "basic_api/pipe.h"
#include "core/text.h"
#include "instructions/lanewise.h"

namespace opsim {

inline constexpr Rule kScratchTooSmall =
    GoingOn("scratch-too-small", "when tiling, set aside the minimum that the function's Get...MaxMinTmpSize gives");

inline bool HasTmpBuffer(const Instruction& in) { return in.scratch.dtype != DType::Undefined; }

// `bufferBytes` counts only if the call was given a buffer.
inline void RequireScratch(const Instruction& in, Core& core, uint64_t least, uint64_t bufferBytes)
{
    if (!HasTmpBuffer(in) && least > 0) {
        RequireSpareUb(in.at);
    }
    const uint64_t bytes = HasTmpBuffer(in) ? bufferBytes : FreeUbBytes(core);
    if (bytes < least) {
        core.Report({&kScratchTooSmall, in.at,
                     Format("%s needs at least %lu bytes of scratch, but %s has %lu", in.operation->name, least,
                            HasTmpBuffer(in) ? "sharedTmpBuffer" : "the UB left free", bytes)});
    }
}

// From sharedTmpBuffer to the end of the buffer that it lies in.
inline uint64_t RoomOfTmpBuffer(const Instruction& in, const Core& core)
{
    const Address& start = in.scratch.address;
    const Buffer* buffer = core.BufferOf(start);
    const uint64_t end = buffer != nullptr ? ExtentOf(*buffer).end : core.ubBytes();
    return start.space == Space::Ub && start.value < end ? end - start.value : 0;
}

inline void RequireScratch(const Instruction& in, Core& core, uint64_t least)
{
    RequireScratch(in, core, least, RoomOfTmpBuffer(in, core));
}

// Claims the minimum. What the buffer lacks of it is for RequireScratch to report.
inline void TouchScratch(const Instruction& in, const Core& core, Footprint& footprint, uint64_t least)
{
    if (const uint64_t bytes = std::min(least, RoomOfTmpBuffer(in, core)); bytes > 0) {
        footprint.TouchFirst("sharedTmpBuffer", in.scratch, AccessKind::Scratch, bytes);
    }
}

}  // namespace opsim
