// The record that an Ascend C call fills in and hands to the compiled core.
#pragma once

#include <cstdint>

#include "opsim/call_site.h"
#include "opsim/dtype.h"
#include "opsim/parameters.h"

namespace opsim {

constexpr uint32_t kBlockBytes = 32;
constexpr uint32_t kBlocksPerRepeat = 8;
constexpr uint32_t kRepeatBytes = kBlockBytes * kBlocksPerRepeat;

// A memory. Any others that a chip's file names have the numbers after these.
enum class Space : uint8_t { None, Ub, Global, L1, L0A, L0B, L0C, Bt, Fb };

constexpr bool IsLocal(Space space) { return space != Space::None && space != Space::Global; }

// An address together with the identity of what it was derived from, so that a stray access that lands in a
// neighbour is still a fault.
struct Address {
    static constexpr uint16_t kNoOwner = UINT16_MAX;

    uint64_t value = 0;         // Local: offset in its memory. Global: a host pointer.
    uint32_t lease = 0;         // Local: which AllocTensor of the buffer gave it out
    uint16_t owner = kNoOwner;  // Local: index of the buffer. Global: index of the launch's region.
    Space space = Space::None;
    bool bypassL2 = false;  // Global: SetL2CacheHint(CACHE_MODE_DISABLE)
};

struct Operand {
    Address address;
    DType dtype = DType::Undefined;
    uint32_t blockStride = 1;  // in blocks
    uint32_t repeatStride = kBlocksPerRepeat;
};

// Which elements a vector instruction works on.
struct Lanes {
    enum class Form : uint8_t {
        Count,       // the first `low` elements, read as a signed number
        Contiguous,  // the first `low` elements of each repeat
        Bits,        // the elements of each repeat whose bit is set in high:low
        Register,    // whatever SetVectorMask left (isSetMask = false)
    };
    Form form = Form::Count;
    int64_t repeats = 0;
    uint64_t low = 0;
    uint64_t high = 0;
};

struct Operation;

struct Instruction {
    const Operation* operation = nullptr;
    CallSite at;
    Operand dst;
    Operand src[4];
    Operand scratch;  // a second destination, or the temporary buffer of a composite
    Lanes lanes;
    uint64_t scalar = 0;  // the bits of a scalar argument
    Parameters parameters = {};
};

// Runs the instruction on the calling core. Returns the bits of its scalar result, if it has one.
uint64_t Issue(const Instruction& instruction);

}  // namespace opsim
