// What an instruction means: the bytes it touches, what it computes, and how data flows through it.
// Checks and tracing learn everything from these descriptions and know no instruction by name.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/aftermath.h"
#include "core/chip.h"
#include "core/reused_list.h"
#include "opsim/instruction.h"

namespace opsim {

class Core;
struct Buffer;

// Half-open, in the units of Address::value.
struct Range {
    uint64_t begin;
    uint64_t end;
};

enum class AccessKind : uint8_t {
    Read,
    Write,
    Atomic,   // a read-modify-write of global memory that commutes with others
    Scratch,  // written and read by the instruction itself, leaving nothing defined
};

constexpr uint32_t kAlignedAsItsMemory = 0;

struct Access {
    const char* role;  // the parameter's name in the manual: "dst", "src0"
    Operand operand;
    AccessKind kind;
    uint32_t alignment;   // required of the operand's address: a power of two, or kAlignedAsItsMemory
    uint32_t firstRange;  // into Footprint::ranges
    uint32_t rangeCount;
    Range hull = {UINT64_MAX, 0};  // from its first byte to its last
    // Set by the core: where it may reach. That is its buffer or region or, for a local address with none, its memory.
    Range extent = {};
    const Buffer* buffer = nullptr;  // likewise; null unless the address was derived from one
};

// A documented bound on a parameter.
struct Limit {
    const char* name;
    int64_t value;
    int64_t min;
    int64_t max;
    int64_t multipleOf = 1;
};

// How a written UB operand may lie relative to a read one.
enum class Overlap : uint8_t {
    Free,
    Disjoint,
    Lanewise,      // within a repeat, exactly on top of it or apart; no repeat reads an earlier repeat's result
    Accumulating,  // as Lanewise, but dst may be the last source when either has a repeat stride of 0
};

struct Cost {
    uint64_t repeats = 0;  // vector: repeats. Copies: bursts.
    uint32_t cyclesPerRepeat = 1;
    uint32_t steps = 1;         // hardware instructions, each of which pays the start-up
    bool rough = false;         // a composite whose real expansion is not documented
    uint8_t unitFlag = 0;       // 2 or 3: the cube and the fixpipe hand over L0C block by block
    uint64_t multiplyAdds = 0;  // of a matrix product, without padding
};

class Footprint {
public:
    // Starts an access; the calls of Touch that follow belong to it.
    void Begin(const char* role, const Operand& operand, AccessKind kind, uint32_t alignment = kAlignedAsItsMemory)
    {
        Access& access = accesses.Add();
        access.role = role;
        access.operand = operand;
        access.kind = kind;
        access.alignment = alignment;
        access.firstRange = static_cast<uint32_t>(ranges.size());
        access.rangeCount = 0;
        access.hull = {UINT64_MAX, 0};
    }

    // `offset` counts from the operand's address. A range that continues the last one joins it.
    void Touch(uint64_t offset, uint64_t bytes)
    {
        if (bytes == 0) {
            return;
        }
        Access& access = accesses.back();
        const uint64_t begin = access.operand.address.value + offset;
        const uint64_t end = begin + bytes;
        const uint64_t farthest = end < begin ? UINT64_MAX : end;  // a stray offset may wrap around
        if (access.rangeCount == 0) {
            access.hull = {begin, farthest};
        } else {
            access.hull = {std::min(access.hull.begin, begin), std::max(access.hull.end, farthest)};
            if (ranges.back().end == begin) {
                ranges.back().end = end;
                return;
            }
        }
        ranges.Add() = {begin, end};
        ++access.rangeCount;
    }

    // Both in one, for an access to the first `bytes` of an operand. Most are.
    void TouchFirst(const char* role, const Operand& operand, AccessKind kind, uint64_t bytes,
                    uint32_t alignment = kAlignedAsItsMemory)
    {
        const Range range = {operand.address.value, operand.address.value + bytes};
        if (range.end <= range.begin) {
            return TouchOddly(role, operand, kind, bytes, alignment);
        }
        const auto first = static_cast<uint32_t>(ranges.size());
        ranges.Add() = range;
        Access& access = accesses.Add();
        access.role = role;
        access.operand = operand;
        access.kind = kind;
        access.alignment = alignment;
        access.firstRange = first;
        access.rangeCount = 1;
        access.hull = range;
    }

    // States a bound. When it does not hold the instruction is not executed, and `describe` should return.
    bool Require(const Limit& limit)
    {
        const bool holds = limit.value >= limit.min && limit.value <= limit.max &&
                           (limit.multipleOf == 1 || limit.value % limit.multipleOf == 0);
        if (!holds) {
            NoteBroken(limit);
        }
        return holds;
    }

    struct RangeSpan {
        const Range* first;
        const Range* last;
        const Range* begin() const { return first; }
        const Range* end() const { return last; }
    };
    RangeSpan RangesOf(const Access& access) const
    {
        return {ranges.data() + access.firstRange, ranges.data() + access.firstRange + access.rangeCount};
    }

    void Clear()
    {
        accesses.clear();
        ranges.clear();
        brokenLimits.clear();
        overlap = Overlap::Free;
        cost = {};
        aftermath.reset();
        writesUndefined = false;
        bypassesCache = false;
        steeredByData = false;
        isFollowed = false;
        holdsItsPipe = false;
        loadedAt = {};
    }

    ReusedList<Access> accesses;
    ReusedList<Range> ranges;
    std::vector<Limit> brokenLimits;
    Pipe pipe = {};  // set by the core, from the unit
    Overlap overlap = Overlap::Free;
    Cost cost;
    std::optional<Aftermath> aftermath;  // the core brings it about after `execute`
    bool writesUndefined = false;        // some written bytes are arbitrary even when every source is defined
    bool bypassesCache = false;          // a scalar access that goes straight to global memory
    bool steeredByData = false;          // this footprint, or what the call returns, depends on values in memory
    bool isFollowed = false;             // its never-written data has been followed through Core::ubShadow already
    bool holdsItsPipe = false;           // no later instruction of its pipe overtakes it
    CallSite loadedAt;                   // the line that read the sources, if that is not the instruction's own

private:
    __attribute__((noinline)) void TouchOddly(const char* role, const Operand& operand, AccessKind kind, uint64_t bytes,
                                              uint32_t alignment)
    {
        Begin(role, operand, kind, alignment);
        Touch(0, bytes);
    }
    __attribute__((noinline, cold)) void NoteBroken(const Limit& limit) { brokenLimits.push_back(limit); }
};

// A position in bits, since a comparison's result has one bit an element.
struct BitPlace {
    Space space;
    uint64_t bit;
};

inline BitPlace PlaceOf(const Operand& operand, uint64_t bitOffset = 0)
{
    return {operand.address.space, operand.address.value * 8 + bitOffset};
}

// Receives an instruction's dependencies. All sources mean the state before the instruction; written bits that
// no call names are defined.
class FlowSink {
public:
    virtual ~FlowSink() = default;
    // Element i of dst depends on element i of src.
    virtual void Map(BitPlace dst, uint32_t dstBits, BitPlace src, uint32_t srcBits, uint64_t elements) = 0;
    // Bit i of dst depends on bit i of src, unless bit i of `other`, which is local, is defined and equals `decisive`.
    virtual void MapUnless(BitPlace dst, BitPlace src, BitPlace other, bool decisive, uint64_t bits) = 0;
    // Every bit of dst depends on every bit of src.
    virtual void Mix(BitPlace dst, uint64_t dstBits, BitPlace src, uint64_t srcBits) = 0;
    // The hardware leaves these bits arbitrary.
    virtual void Undefine(BitPlace dst, uint64_t bits) = 0;
    // Appends those of these bits that are undefined, for an operation that would otherwise name each element.
    virtual void ListUndefined(BitPlace src, uint64_t bits, std::vector<Range>& found) = 0;
    // The scalar unit uses these bits: as a result, an address or a count.
    virtual void Consume(BitPlace src, uint64_t bits) = 0;
};

// The chip says which pipe serves each. For a copy, that depends on the memories of src[0] and dst.
enum class Unit : uint8_t { Scalar, Vector, Copy, Cube };
constexpr Unit kUnits[] = {Unit::Scalar, Unit::Vector, Unit::Copy, Unit::Cube};

struct Operation {
    const char* name;  // as the author wrote it: "Add"
    Unit unit;
    // Lists every byte that `execute` will touch. Changes nothing.
    void (*describe)(const Instruction&, const Core&, Footprint&);
    // Needs no bounds checks: the core runs it only when the local ranges described lie within their memories.
    uint64_t (*execute)(const Instruction&, Core&);
    // Asked before `execute`, and only when a source holds undefined bits or `writesUndefined` is set.
    // Null means that all that is written depends on all that is read.
    void (*flow)(const Instruction&, const Core&, FlowSink&);
};

}  // namespace opsim
