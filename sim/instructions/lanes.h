// Resolves an instruction's count or mask, with its operands' strides, into runs of elements.
#pragma once

#include <initializer_list>

#include "core/operation.h"
#include "core/registers.h"

namespace opsim {

// Lanes are numbered through the repeats: lane = repeat * perRepeat + place in the repeat.
struct LaneRun {
    uint64_t lane;
    uint64_t count;
};

// The lanes that one instruction works on.
class LaneSet {
public:
    // How far a run may reach.
    enum class Span : uint8_t { Block, Repeat, Whole };

    // A repeat holds 256 bytes of the widest element type, and at most 128 elements.
    LaneSet(const Lanes& lanes, const Registers& registers, uint32_t widestBits)
        : lanes_(lanes), perRepeat_(widestBits <= 16 ? kMaskBits : kRepeatBytes * 8 >> __builtin_ctz(widestBits))
    {
        if (isCountForm()) {
            end_ = lanes.low;
            repeats_ = (end_ + perRepeat_ - 1) >> __builtin_ctz(perRepeat_);
        } else {
            ApplyMask(registers);
        }
    }

    uint32_t perRepeat() const { return perRepeat_; }
    uint64_t repeats() const { return repeats_; }
    // One past the last repeat's lanes, or the count.
    uint64_t end() const { return end_; }
    bool empty() const { return repeats_ == 0; }
    // Whether a number of elements (the count form, or counter mode) and not a mask chooses the lanes.
    bool counted() const { return counted_; }
    bool Has(uint64_t lane) const;

    // States the bounds of count, mask and repeatTime. Nothing below may be used when it returns false.
    bool Require(Footprint& footprint) const
    {
        return isCountForm() ? footprint.Require({"count", static_cast<int64_t>(lanes_.low), 0, kMaxCount})
                             : RequireMask(footprint);
    }
    // Leaves in the mask register what the call leaves there; for `execute`.
    void Commit(Registers& registers) const
    {
        if (isCountForm()) {
            registers.counterMask = false;
            registers.SetMask(kFullMask);
        } else {
            registers.SetMask(maskBits());
        }
    }
    // What the mask argument puts into the register. The count form has none.
    MaskBits maskBits() const;

    // From the operand's address. The count form ignores strides.
    uint64_t BitOffset(const Operand& operand, uint64_t lane) const
    {
        return isCountForm() ? lane * BitsOf(operand.dtype) : StridedBitOffset(operand, lane);
    }
    uint64_t ByteOffset(const Operand& operand, uint64_t lane) const { return BitOffset(operand, lane) / 8; }

    // The longest span over which each of the operands is contiguous. Those without an address are ignored.
    Span SpanOf(std::initializer_list<const Operand*> operands) const
    {
        return isCountForm() ? Span::Whole : StridedSpanOf(operands);
    }

    // `for (LaneRun run{}; lanes.Next(run, span);)` visits the runs in order.
    bool Next(LaneRun& run, Span span) const
    {
        const uint64_t lane = run.lane + run.count;
        if (lane >= end_) {
            return false;
        }
        if (counted_ && span == Span::Whole) {
            run = {lane, end_ - lane};
            return true;
        }
        return NextUnderMask(run, span);
    }

    // Begins an access to the operand and touches its lanes.
    __attribute__((always_inline)) void Touch(Footprint& footprint, const char* role, const Operand& operand,
                                              AccessKind kind) const
    {
        if (isCountForm()) {
            footprint.TouchFirst(role, operand, kind, (end_ * BitsOf(operand.dtype) + 7) / 8);
        } else {
            footprint.Begin(role, operand, kind);
            TouchRuns(footprint, operand);
        }
    }
    // Each lane of dst depends on the same lane of src.
    void Map(FlowSink& sink, const Operand& dst, const Operand& src) const;
    // Each bit of dst depends on the same bit of src, which has its type.
    void MapBits(FlowSink& sink, const Operand& dst, const Operand& src) const;

private:
    using Bits = unsigned __int128;

    static constexpr uint32_t kMaskBits = 128;
    // Far more than the UB holds, and small enough that a stray count is refused without being walked.
    static constexpr int64_t kMaxCount = 1 << 24;

    // Most calls have this form, which needs none of the functions below.
    bool isCountForm() const { return lanes_.form == Lanes::Form::Count; }
    void ApplyMask(const Registers& registers);
    bool RequireMask(Footprint& footprint) const;
    uint64_t StridedBitOffset(const Operand& operand, uint64_t lane) const;
    Span StridedSpanOf(std::initializer_list<const Operand*> operands) const;
    bool NextUnderMask(LaneRun& run, Span span) const;
    void TouchRuns(Footprint& footprint, const Operand& operand) const;

    Lanes lanes_;
    uint32_t perRepeat_;
    bool counted_ = true;
    Bits mask_ = ~Bits{0};
    uint64_t end_ = 0;
    uint64_t repeats_ = 0;
};

// For a call that sets masks of its own without choosing their mode. In counter mode they would be read as numbers.
inline bool RequireNormalMode(Footprint& footprint, const Registers& registers)
{
    return footprint.Require(
        {"counter mode (SetMaskCount), in which this call goes astray,", registers.counterMask, 0, 0});
}

}  // namespace opsim
