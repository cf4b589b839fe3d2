// Duplicate and Copy, which move bits without looking at them.
#include <cstring>

#include "instructions/lanewise.h"

namespace opsim {
namespace {

constexpr int64_t kMaxCopyRepeatStride = 4095;

template <typename Bits>
void Fill(Bits* to, uint64_t count, uint64_t value)
{
#pragma omp simd
    for (uint64_t i = 0; i < count; ++i) {
        to[i] = static_cast<Bits>(value);
    }
}

uint64_t ExecuteDuplicate(const Instruction& instruction, Core& core)
{
    const Operand& dst = instruction.dst;
    const LaneSet lanes = LanesOf(instruction, core);
    ForEachRun(lanes, instruction, UINT64_MAX, [&](LaneRun run) {
        if (BitsOf(dst.dtype) == 16) {
            Fill(core.Ub<uint16_t>(dst, lanes.ByteOffset(dst, run.lane)), run.count, instruction.scalar);
        } else {
            Fill(core.Ub<uint32_t>(dst, lanes.ByteOffset(dst, run.lane)), run.count, instruction.scalar);
        }
    });
    lanes.Commit(core.registers);
    return 0;
}

// Unlike any other instruction, Copy in counter mode still repeats, and the counter gives the elements of each
// repeat. So it is seen here as `passes` counted instructions over blocks that are evenly spaced.
struct CopyPlan {
    CopyPlan(const Instruction& instruction, const Core& core)
        : lanes(LanesOf(instruction, core)), passes(lanes.counted() ? instruction.lanes.repeats : 1)
    {
    }

    Operand InPass(Operand operand, int64_t pass) const
    {
        if (lanes.counted()) {
            operand.address.value += pass * operand.repeatStride * kBlockBytes;
            operand.repeatStride = operand.blockStride * kBlocksPerRepeat;
        }
        return operand;
    }

    void Touch(Footprint& footprint, const char* role, const Operand& whole, AccessKind kind) const
    {
        footprint.Begin(role, whole, kind);
        for (int64_t pass = 0; pass < passes; ++pass) {
            const Operand part = InPass(whole, pass);
            for (LaneRun run{}; lanes.Next(run, lanes.SpanOf({&part}));) {
                footprint.Touch(part.address.value - whole.address.value + lanes.ByteOffset(part, run.lane),
                                run.count * BitsOf(whole.dtype) / 8);
            }
        }
    }

    LaneSet lanes;
    int64_t passes;
};

void DescribeCopy(const Instruction& instruction, const Core& core, Footprint& footprint)
{
    const CopyPlan plan(instruction, core);
    const auto bytes = static_cast<int64_t>(plan.lanes.counted() ? plan.lanes.repeats() * kRepeatBytes : 0);
    if (plan.lanes.Require(footprint) && footprint.Require({"the bytes of one repeat", bytes, 0, core.ubBytes()}) &&
        footprint.Require({"dstRepeatSize", instruction.dst.repeatStride, 0, kMaxCopyRepeatStride}) &&
        footprint.Require({"srcRepeatSize", instruction.src[0].repeatStride, 0, kMaxCopyRepeatStride})) {
        plan.Touch(footprint, "src", instruction.src[0], AccessKind::Read);
        plan.Touch(footprint, "dst", instruction.dst, AccessKind::Write);
        footprint.cost = {plan.passes * plan.lanes.repeats()};
    }
}

uint64_t ExecuteCopy(const Instruction& instruction, Core& core)
{
    const CopyPlan plan(instruction, core);
    const LaneSet& lanes = plan.lanes;
    if (const DType dtype = instruction.dst.dtype; !core.chip().takes.copy.Has(dtype)) {
        ReportUnsupported(instruction, core, std::string("of ") + NameOf(dtype));
        return 0;
    }
    for (int64_t pass = 0; pass < plan.passes; ++pass) {
        const Operand dst = plan.InPass(instruction.dst, pass);
        const Operand src = plan.InPass(instruction.src[0], pass);
        for (LaneRun run{}; lanes.Next(run, lanes.SpanOf({&dst, &src}));) {
            std::memmove(core.Ub(dst, lanes.ByteOffset(dst, run.lane)), core.Ub(src, lanes.ByteOffset(src, run.lane)),
                         run.count * BitsOf(dst.dtype) / 8);
        }
    }
    lanes.Commit(core.registers);
    return 0;
}

void FlowCopy(const Instruction& instruction, const Core& core, FlowSink& sink)
{
    const CopyPlan plan(instruction, core);
    for (int64_t pass = 0; pass < plan.passes; ++pass) {
        plan.lanes.Map(sink, plan.InPass(instruction.dst, pass), plan.InPass(instruction.src[0], pass));
    }
}

}  // namespace

namespace ops {

extern const LaneOperation kDuplicate = Lanewise("Duplicate", {Input::Scalar}, ExecuteDuplicate);
extern const Operation kVectorCopy = {"Copy", Unit::Vector, DescribeCopy, ExecuteCopy, FlowCopy};

}  // namespace ops
}  // namespace opsim
