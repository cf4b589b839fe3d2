// Resolves an instruction's count or mask, with its operands' strides, into runs of elements.
#include "instructions/lanes.h"

#include <algorithm>

namespace opsim {
namespace {

using Bits = unsigned __int128;

constexpr uint32_t kBlockBits = kBlockBytes * 8;
constexpr uint32_t kWordPairBits = 128;
constexpr int64_t kMaxRepeats = 255;

Bits LowBits(uint64_t count) { return count >= kWordPairBits ? ~Bits{0} : (Bits{1} << count) - 1; }

uint32_t TrailingZeros(Bits bits)
{
    const auto low = static_cast<uint64_t>(bits);
    const auto high = static_cast<uint64_t>(bits >> 64);
    return low != 0 ? __builtin_ctzll(low) : high != 0 ? 64 + __builtin_ctzll(high) : kWordPairBits;
}

}  // namespace

void LaneSet::ApplyMask(const Registers& registers)
{
    counted_ = registers.counterMask;
    if (lanes_.form == Lanes::Form::Register) {
        lanes_.low = registers.maskLow;
        lanes_.high = registers.maskHigh;
    }
    mask_ = LowBits(perRepeat_);
    if (counted_) {
        end_ = maskBits().low;
        repeats_ = (end_ + perRepeat_ - 1) / perRepeat_;
        return;
    }
    mask_ &= lanes_.form == Lanes::Form::Contiguous ? LowBits(lanes_.low) : Bits{lanes_.high} << 64 | lanes_.low;
    repeats_ = mask_ == 0 ? 0 : lanes_.repeats;
    end_ = repeats_ * perRepeat_;
}

bool LaneSet::Has(uint64_t lane) const { return lane < end_ && (mask_ >> lane % perRepeat_ & 1) != 0; }

bool LaneSet::RequireMask(Footprint& footprint) const
{
    const auto low = static_cast<int64_t>(lanes_.low);
    if (counted_) {
        const char* name = lanes_.form == Lanes::Form::Contiguous
                               ? "the contiguous mask, whose bits counter mode reads as a number,"
                               : "the counter mask";
        return footprint.Require({name, static_cast<int64_t>(end_), 0, kMaxCount});
    }
    // A contiguous mask beyond the repeat is clamped, but a negative one is undefined.
    return footprint.Require({"repeatTime", lanes_.repeats, 0, kMaxRepeats}) &&
           (lanes_.form != Lanes::Form::Contiguous || low >= 0 || footprint.Require({"mask", low, 0, perRepeat_}));
}

MaskBits LaneSet::maskBits() const
{
    if (lanes_.form != Lanes::Form::Contiguous) {
        return {lanes_.low, lanes_.high};
    }
    // A whole repeat sets all bits, except that one of 32-bit elements sets only its own 64.
    return lanes_.low == perRepeat_ && perRepeat_ != 64 ? kFullMask : FirstBits(lanes_.low);
}

uint64_t LaneSet::StridedBitOffset(const Operand& operand, uint64_t lane) const
{
    const uint64_t bit = (lane & (perRepeat_ - 1)) * BitsOf(operand.dtype);
    const uint64_t repeat = lane >> __builtin_ctz(perRepeat_);
    return (repeat * operand.repeatStride + bit / kBlockBits * operand.blockStride) * kBlockBits + bit % kBlockBits;
}

LaneSet::Span LaneSet::StridedSpanOf(std::initializer_list<const Operand*> operands) const
{
    Span span = Span::Whole;
    for (const Operand* operand : operands) {
        if (operand->address.space == Space::None) {
            continue;
        }
        if (operand->blockStride != 1) {
            return Span::Block;
        }
        if (operand->repeatStride * kBlockBits != perRepeat_ * BitsOf(operand->dtype)) {
            span = Span::Repeat;
        }
    }
    return span;
}

bool LaneSet::NextUnderMask(LaneRun& run, Span span) const
{
    uint64_t lane = run.lane + run.count;
    if (span == Span::Whole && mask_ == LowBits(perRepeat_)) {
        run = {lane, end_ - lane};
        return true;
    }
    uint32_t place = lane & (perRepeat_ - 1);
    if (mask_ >> place == 0) {
        lane += perRepeat_ - place;
        place = 0;
    }
    const uint32_t skipped = TrailingZeros(mask_ >> place);
    lane += skipped;
    place += skipped;
    if (lane >= end_) {
        return false;
    }
    const uint32_t reach = span == Span::Block ? perRepeat_ / kBlocksPerRepeat : perRepeat_;
    run = {lane, std::min<uint64_t>({TrailingZeros(~(mask_ >> place)), reach - (place & (reach - 1)), end_ - lane})};
    return true;
}

void LaneSet::TouchRuns(Footprint& footprint, const Operand& operand) const
{
    const Span span = SpanOf({&operand});
    const auto bytesOf = [&](LaneRun run) -> Range {
        const uint64_t begin = ByteOffset(operand, run.lane);
        return {begin, begin + (run.count * BitsOf(operand.dtype) + 7) / 8};
    };
    // Whole repeats all have the runs of the first.
    const bool isOneRun = span == Span::Whole && mask_ == LowBits(perRepeat_);
    const uint64_t whole = isOneRun || repeats_ < 2 ? 0 : end_ / perRepeat_;
    Range pattern[kMaskBits];
    size_t count = 0;
    for (LaneRun run{}; whole > 0 && Next(run, span) && run.lane < perRepeat_;) {
        pattern[count++] = bytesOf(run);
    }
    for (uint64_t repeat = 0; repeat < whole; ++repeat) {
        const uint64_t start = repeat * operand.repeatStride * kBlockBytes;
        for (const Range* range = pattern; range != pattern + count; ++range) {
            footprint.Touch(start + range->begin, range->end - range->begin);
        }
    }
    for (LaneRun run{whole * perRepeat_, 0}; Next(run, span);) {
        const Range range = bytesOf(run);
        footprint.Touch(range.begin, range.end - range.begin);
    }
}

void LaneSet::Map(FlowSink& sink, const Operand& dst, const Operand& src) const
{
    const Span span = SpanOf({&dst, &src});
    for (LaneRun run{}; Next(run, span);) {
        sink.Map(PlaceOf(dst, BitOffset(dst, run.lane)), BitsOf(dst.dtype), PlaceOf(src, BitOffset(src, run.lane)),
                 BitsOf(src.dtype), run.count);
    }
}

void LaneSet::MapBits(FlowSink& sink, const Operand& dst, const Operand& src) const
{
    const Span span = SpanOf({&dst, &src});
    for (LaneRun run{}; Next(run, span);) {
        sink.Map(PlaceOf(dst, BitOffset(dst, run.lane)), 1, PlaceOf(src, BitOffset(src, run.lane)), 1,
                 run.count * BitsOf(dst.dtype));
    }
}

}  // namespace opsim
