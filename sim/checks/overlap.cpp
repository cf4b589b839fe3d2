// A destination that lies on a source of the same instruction in a way that the manual forbids.
#include <cstring>

#include "checks/check.h"
#include "checks/range_map.h"
#include "instructions/lanes.h"

namespace opsim {
namespace {

constexpr Rule kIllegalOverlap{"illegal-overlap", "give the destination a buffer of its own"};

struct Clash {
    Range bytes = {};  // empty when there is none
    const char* how = nullptr;
};

Range FirstWithin(const RangeMap& map, Range window)
{
    const RangeMap::Pieces pieces = map.Within(window);
    return pieces.empty() ? Range{} : (*pieces).range;
}

Range FirstCommon(const Footprint& footprint, const Access& a, const Access& b)
{
    RangeMap bytes;
    for (const Range& range : footprint.RangesOf(a)) {
        bytes.Assign(range, {});
    }
    for (const Range& range : footprint.RangesOf(b)) {
        if (bytes.Meets(range)) {
            return FirstWithin(bytes, range);
        }
    }
    return {};
}

Range BytesOf(const LaneSet& lanes, const Operand& operand, LaneRun run)
{
    const uint64_t begin = operand.address.value + lanes.ByteOffset(operand, run.lane);
    return {begin, begin + (run.count * BitsOf(operand.dtype) + 7) / 8};
}

// A comparison's result or a reduction's has a layout of its own, of which the rules for lanes say nothing.
bool FollowsLanes(const LaneSet& lanes, const Footprint& footprint, const Access& access)
{
    Footprint expected;
    lanes.Touch(expected, access.role, access.operand, access.kind);
    return expected.ranges.size() == access.rangeCount &&
           std::memcmp(expected.ranges.data(), footprint.RangesOf(access).first, access.rangeCount * sizeof(Range)) ==
               0;
}

// Elements of different sizes cannot coincide. They are safe as long as no result lands on a source not yet read.
Clash ClashOfConversion(const LaneSet& lanes, const Operand& dst, const Operand& src)
{
    RangeMap written;
    for (LaneRun run{}; lanes.Next(run, LaneSet::Span::Block);) {
        if (written.Meets(BytesOf(lanes, src, run))) {
            return {FirstWithin(written, BytesOf(lanes, src, run)), "results overwrite elements not yet read"};
        }
        written.Assign(BytesOf(lanes, dst, run), {});
    }
    return {};
}

Clash ClashOfRepeats(const LaneSet& lanes, const Operand& dst, const Operand& src, bool mayAccumulate)
{
    const LaneSet::Span span =
        dst.blockStride == 1 && src.blockStride == 1 ? LaneSet::Span::Repeat : LaneSet::Span::Block;
    RangeMap earlier;
    LaneRun next{};
    for (bool more = lanes.Next(next, span); more;) {
        const uint64_t repeat = next.lane / lanes.perRepeat();
        const LaneRun first = next;
        RangeMap written;
        bool coincide = true;
        for (; more && next.lane / lanes.perRepeat() == repeat; more = lanes.Next(next, span)) {
            written.Assign(BytesOf(lanes, dst, next), {});
            coincide &= BytesOf(lanes, dst, next).begin == BytesOf(lanes, src, next).begin;
        }
        LaneRun run = first;
        do {
            const Range read = BytesOf(lanes, src, run);
            if (!coincide && written.Meets(read)) {
                return {FirstWithin(written, read), "within a repeat they must coincide or lie apart"};
            }
            if (!mayAccumulate && earlier.Meets(read)) {
                return {FirstWithin(earlier, read), "a repeat reads what an earlier repeat wrote"};
            }
        } while (lanes.Next(run, span) && run.lane / lanes.perRepeat() == repeat);
        for (const RangeMap::Piece piece : written.All()) {
            earlier.Assign(piece.range, {});
        }
    }
    return {};
}

class OperandOverlap : public InstructionCheck {
public:
    explicit OperandOverlap(Core& core) : core_(core) {}

    bool Watches(Unit unit) const override { return unit == Unit::Vector; }

    void OnInstruction(const Instruction& instruction, const Footprint& footprint) override
    {
        if (footprint.overlap != Overlap::Free && footprint.brokenLimits.empty() && AnyMeet(footprint)) {
            Examine(instruction, footprint);
        }
    }

private:
    static bool AnyMeet(const Footprint& footprint)
    {
        for (const Access& later : footprint.accesses) {
            for (const Access* earlier = footprint.accesses.begin(); earlier != &later; ++earlier) {
                if (Meet(earlier->hull, later.hull)) {
                    return true;
                }
            }
        }
        return false;
    }

    __attribute__((noinline)) void Examine(const Instruction& instruction, const Footprint& footprint)
    {
        for (const Access& dst : footprint.accesses) {
            if (dst.kind == AccessKind::Read) {
                continue;
            }
            const Range hull = InBounds(dst);
            for (const Access& src : footprint.accesses) {
                const bool isSource =
                    src.kind == AccessKind::Read || (src.kind == AccessKind::Scratch && dst.kind == AccessKind::Write);
                // A dst that is also read, as by Axpy, is listed twice.
                if (!isSource || !Meet(hull, InBounds(src)) || std::strcmp(dst.role, src.role) == 0) {
                    continue;
                }
                const Clash clash = ClashOf(instruction, footprint, dst, src);
                if (!IsEmpty(clash.bytes)) {
                    core_.Report(AboutOperand(
                        core_, kIllegalOverlap, instruction.at,
                        Format("%s of %s overlaps %s: %s", dst.role, instruction.operation->name, src.role, clash.how),
                        dst.operand.address, clash.bytes));
                    return;
                }
            }
        }
    }

    // Stray bytes are the business of the bounds check.
    static Range InBounds(const Access& access) { return Common(access.hull, access.extent); }

    Clash ClashOf(const Instruction& instruction, const Footprint& footprint, const Access& dst, const Access& src)
    {
        if (footprint.overlap == Overlap::Disjoint || dst.kind == AccessKind::Scratch ||
            src.kind == AccessKind::Scratch) {
            return {FirstCommon(footprint, dst, src), "they must lie apart"};
        }
        const Operand& to = dst.operand;
        const Operand& from = src.operand;
        const bool sameSize = BitsOf(to.dtype) == BitsOf(from.dtype);
        const bool plainlyInPlace = sameSize && to.address.value == from.address.value && to.blockStride == 1 &&
                                    from.blockStride == 1 && to.repeatStride == from.repeatStride &&
                                    to.repeatStride >= kBlocksPerRepeat;
        if (plainlyInPlace) {
            return {};
        }
        const LaneSet lanes(instruction.lanes, core_.registers, Max(BitsOf(to.dtype), BitsOf(from.dtype)));
        if (!FollowsLanes(lanes, footprint, dst) || !FollowsLanes(lanes, footprint, src)) {
            return {};
        }
        if (!sameSize) {
            return ClashOfConversion(lanes, to, from);
        }
        const bool mayAccumulate = footprint.overlap == Overlap::Accumulating && &src == LastSource(footprint) &&
                                   (to.repeatStride == 0 || from.repeatStride == 0);
        return ClashOfRepeats(lanes, to, from, mayAccumulate);
    }

    static const Access* LastSource(const Footprint& footprint)
    {
        const Access* last = nullptr;
        for (const Access& access : footprint.accesses) {
            last = access.kind == AccessKind::Read ? &access : last;
        }
        return last;
    }

    Core& core_;
};

const ObserverRegistration kRegistration{kOverlapRank, WatchEachCore<OperandOverlap>};

}  // namespace
}  // namespace opsim
