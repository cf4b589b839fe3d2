// Arithmetic progressions: CreateVecIndex and Arange.
#include "basic_api/sequence.h"

#include "instructions/shapes/extents.h"

namespace opsim {
namespace {

// Integers wrap, so they are computed as their unsigned twins.
template <typename Visit>
void WithElementType(DType dtype, Visit visit)
{
    switch (dtype) {
        case DType::Half: return visit(Half{});
        case DType::Float: return visit(float{});
        case DType::Int16: return visit(uint16_t{});
        default: return visit(uint32_t{});
    }
}

template <typename T>
using Wide = std::conditional_t<std::is_integral_v<T>, uint32_t, float>;

// The scalar unit writes the start of a sequence. Each further block of the first repeat, and each further repeat, is
// an addition under a mask of its own.
void DescribeSequence(const Instruction& in, const LaneSet& lanes, const Aftermath& aftermath, const Core& core,
                      Footprint& footprint)
{
    if (!aftermath.mask || RequireNormalMode(footprint, core.registers)) {
        lanes.Touch(footprint, "dst", in.dst, AccessKind::Write);
        const uint64_t steps = kBlocksPerRepeat - 1 + lanes.repeats();
        footprint.cost = RoughCost(steps * kRepeatBytes, 1, steps);
        footprint.aftermath = aftermath;
    }
}

// Where there is no addition, the mask mode does not matter.
LaneSet IndexLanes(const Instruction& in) { return {in.lanes, Registers{}, BitsOf(in.dst.dtype)}; }

std::optional<MaskBits> MaskOfLastAddition(const Instruction& in, const LaneSet& lanes)
{
    const uint64_t perBlock = lanes.perRepeat() / kBlocksPerRepeat;
    if (lanes.repeats() > 1) {
        return lanes.counted() ? MaskOfLastPiece(lanes.end(), lanes.perRepeat()) : lanes.maskBits();
    }
    // Under a mask of bits, the scalar unit writes all of the first repeat.
    if (in.lanes.form == Lanes::Form::Bits || in.lanes.low <= perBlock) {
        return {};
    }
    return MaskOfLastPiece(in.lanes.low, perBlock);
}

void DescribeCreateVecIndex(const Instruction& in, const Core& core, Footprint& footprint)
{
    const LaneSet lanes = IndexLanes(in);
    if (lanes.Require(footprint) && !lanes.empty()) {
        DescribeSequence(in, lanes, {MaskOfLastAddition(in, lanes), false, kScalarToVector}, core, footprint);
    }
}

// Beyond its first block, Arange writes whole blocks.
uint64_t ArangeLength(const Instruction& in)
{
    const uint64_t bytes = in.lanes.low * ElementBytes(in.dst);
    return (bytes <= kBlockBytes ? bytes : WholeBlocks(bytes)) / ElementBytes(in.dst);
}

void DescribeArange(const Instruction& in, const Core& core, Footprint& footprint)
{
    const uint64_t count = in.lanes.low;
    const LaneSet lanes(FirstElements(ArangeLength(in)), core.registers, BitsOf(in.dst.dtype));
    if (!footprint.Require({"count", static_cast<int64_t>(count), 1, INT32_MAX}) || !lanes.Require(footprint)) {
        return;
    }
    const uint64_t perBlock = lanes.perRepeat() / kBlocksPerRepeat;
    Aftermath aftermath = {{}, false, kScalarToVector};
    if (count <= perBlock) {
        aftermath.flags |= kVectorToScalar;
    } else if (count <= lanes.perRepeat()) {
        aftermath.mask = FirstBits(perBlock);
    } else {
        aftermath.mask = count % lanes.perRepeat() == 0 ? kFullMask : MaskOfLastPiece(lanes.end(), lanes.perRepeat());
    }
    DescribeSequence(in, lanes, aftermath, core, footprint);
}

uint64_t ExecuteCreateVecIndex(const Instruction& in, Core& core)
{
    const LaneSet lanes = IndexLanes(in);
    WithElementType(in.dst.dtype, [&](auto zero) {
        using T = decltype(zero);
        const Wide<T> first = FromBits<T>(in.scalar);
        for (LaneRun run{}; lanes.Next(run, lanes.SpanOf({&in.dst}));) {
            T* dst = core.Ub<T>(in.dst, lanes.ByteOffset(in.dst, run.lane));
            for (uint64_t i = 0; i < run.count; ++i) {
                dst[i] = static_cast<T>(first + static_cast<Wide<T>>(run.lane + i));
            }
        }
    });
    return 0;
}

// The manual's steps, whose rounding errors add up: a block by the scalar unit, then block after block to a repeat,
// then repeat after repeat.
uint64_t ExecuteArange(const Instruction& in, Core& core)
{
    WithElementType(in.dst.dtype, [&](auto zero) {
        using T = decltype(zero);
        constexpr uint32_t kPerBlock = kBlockBytes / sizeof(T);
        constexpr uint32_t kPerRepeat = kRepeatBytes / sizeof(T);
        const Wide<T> first = FromBits<T>(in.scalar);
        const Wide<T> difference = FromBits<T>(in.parameters.progression.differenceBits);
        const T blockStep = static_cast<T>(difference * kPerBlock);
        const T repeatStep = static_cast<T>(difference * kPerRepeat);
        T* dst = core.Ub<T>(in.dst);
        for (uint32_t i = 0, length = ArangeLength(in); i < length; ++i) {
            dst[i] = i < kPerBlock    ? static_cast<T>(first + difference * i)
                     : i < kPerRepeat ? static_cast<T>(dst[i - kPerBlock] + blockStep)
                                      : static_cast<T>(dst[i - kPerRepeat] + repeatStep);
        }
    });
    return 0;
}

}  // namespace

namespace ops {

const Operation kCreateVecIndex = {"CreateVecIndex", Unit::Vector, DescribeCreateVecIndex, ExecuteCreateVecIndex,
                                   nullptr};
const Operation kArange = {"Arange", Unit::Vector, DescribeArange, ExecuteArange, nullptr};

}  // namespace ops
}  // namespace opsim
