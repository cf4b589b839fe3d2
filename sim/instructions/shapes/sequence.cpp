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

void DescribeSequence(const Instruction& in, const Core& core, Footprint& footprint)
{
    const LaneSet lanes = LanesOfDst(in, core);
    if (lanes.Require(footprint) && !lanes.empty()) {
        lanes.Touch(footprint, "dst", in.dst, AccessKind::Write);
        // Each further block of the first repeat, and each further repeat, is an instruction of its own.
        const uint64_t steps = kBlocksPerRepeat - 1 + lanes.repeats();
        footprint.cost = RoughCost(steps * kRepeatBytes, 1, steps);
    }
}

void DescribeArange(const Instruction& in, const Core& core, Footprint& footprint)
{
    if (footprint.Require({"count", static_cast<int64_t>(in.lanes.low), 1, INT32_MAX})) {
        DescribeSequence(in, core, footprint);
    }
}

uint64_t ExecuteCreateVecIndex(const Instruction& in, Core& core)
{
    const LaneSet lanes = LanesOfDst(in, core);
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
    lanes.Commit(core.registers);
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
        for (uint32_t i = 0; i < in.lanes.low; ++i) {
            dst[i] = i < kPerBlock    ? static_cast<T>(first + difference * i)
                     : i < kPerRepeat ? static_cast<T>(dst[i - kPerBlock] + blockStep)
                                      : static_cast<T>(dst[i - kPerRepeat] + repeatStep);
        }
    });
    LanesOfDst(in, core).Commit(core.registers);
    return 0;
}

}  // namespace

namespace ops {

const Operation kCreateVecIndex = {"CreateVecIndex", Unit::Vector, DescribeSequence, ExecuteCreateVecIndex, nullptr};
const Operation kArange = {"Arange", Unit::Vector, DescribeArange, ExecuteArange, nullptr};

}  // namespace ops
}  // namespace opsim
