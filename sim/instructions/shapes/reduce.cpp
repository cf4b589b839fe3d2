// Reductions of masked lanes: pair by pair, block by block, repeat by repeat, or of them all.
#include "basic_api/reduce.h"

#include <algorithm>
#include <cstring>

#include "basic_api/shape_intrinsics.h"
#include "instructions/shapes/group_layout.h"

namespace opsim {
namespace {

using AscendC::ReduceOrder;

constexpr uint32_t kMostLanes = 128;

// The lanes of one repeat as numbers, with the fold's identity in those that the mask leaves out.
struct Repeat {
    Repeat(const LaneSet& lanes, uint64_t repeat, const Operand& src, const Folder& folder, const Core& core)
    {
        const uint64_t first = repeat * lanes.perRepeat();
        std::fill_n(values, lanes.perRepeat(), folder.Identity());
        const LaneSet::Span span = std::min(lanes.SpanOf({&src}), LaneSet::Span::Repeat);
        for (LaneRun run{first, 0}; lanes.Next(run, span) && run.lane < first + lanes.perRepeat();) {
            folder.Load(core.Ub(src, lanes.ByteOffset(src, run.lane)), values + (run.lane - first), run.count);
            firstChosen = std::min<size_t>(firstChosen, run.lane - first);
        }
        count = lanes.perRepeat();
    }

    size_t FindExtreme(const Folder& folder) const
    {
        return firstChosen + folder.FindExtreme(values + firstChosen, count - firstChosen);
    }

    float values[kMostLanes];
    size_t count;
    size_t firstChosen = kMostLanes;
};

// The extreme of several repeats, each of which is rounded first.
struct Best {
    void Offer(const Folder& folder, float candidate, uint64_t candidateIndex)
    {
        const float both[] = {value, candidate};
        if (!found || folder.FindExtreme(both, 2) == 1) {
            *this = {candidate, candidateIndex, true};
        }
    }

    void LeaveInRegisters(const Folder& folder, Core& core) const
    {
        core.registers.reduceResult[0] = folder.Bits(value);
        core.registers.reduceResult[1] = index;
    }

    float value = 0;
    uint64_t index = 0;
    bool found = false;
};

void DescribeGroups(Fold fold, Group group, const Instruction& in, const Core& core, Footprint& footprint)
{
    const LaneSet lanes = LanesOfDst(in, core);
    if (!lanes.Require(footprint) || !RequireGroupStrides(in, footprint) || lanes.empty()) {
        return;
    }
    const GroupLayout layout(fold, group, in);
    lanes.Touch(footprint, "src", in.src[0], AccessKind::Read);
    layout.TouchResults(lanes, in.dst, footprint);
    const bool slow = group == Group::Repeat || (group == Group::Block && in.src[0].dtype == DType::Half);
    footprint.cost = {lanes.repeats(), slow ? kTreeCycles : 1};
}

void ReduceGroups(Fold fold, Group group, const Instruction& in, Core& core)
{
    const LaneSet lanes = LanesOfDst(in, core);
    const GroupLayout layout(fold, group, in);
    const Folder folder(fold, in.src[0].dtype, core);
    const uint32_t size = ElementBytes(in.src[0]);
    std::optional<Repeat> repeat;
    uint64_t loadedUpTo = 0;
    Best best;
    layout.ForEachGroup(lanes, [&](uint64_t lane) {
        if (lane >= loadedUpTo) {
            repeat.emplace(lanes, lane / lanes.perRepeat(), in.src[0], folder, core);
            loadedUpTo = (lane / lanes.perRepeat() + 1) * lanes.perRepeat();
        }
        uint8_t* result = core.Ub(in.dst, layout.OffsetOf(lane));
        if (group != Group::Repeat || fold == Fold::Sum) {
            folder.Store(result, folder.Tree(repeat->values + lane % lanes.perRepeat(), layout.lanes));
            return;
        }
        const uint64_t index = repeat->FindExtreme(folder);
        const float value = folder.Round(repeat->values[index]);
        const uint64_t record = layout.RecordOf(folder.Bits(value), index, size);
        std::memcpy(result, &record, layout.bytes);
        best.Offer(folder, value, lane + index);
        best.LeaveInRegisters(folder, core);
    });
    lanes.Commit(core.registers);
}

template <Fold kFold, Group kGroup>
constexpr Operation GroupReduction(const char* name)
{
    return {
        name, Unit::Vector,
        [](const Instruction& in, const Core& core, Footprint& out) { DescribeGroups(kFold, kGroup, in, core, out); },
        [](const Instruction& in, Core& core) { return ReduceGroups(kFold, kGroup, in, core), uint64_t{0}; },
        [](const Instruction& in, const Core& core, FlowSink& sink) {
            FollowGroups({kFold, kGroup, in}, LanesOfDst(in, core), in, sink);
        }};
}

// ReduceSum of a count, or of a count in the mask register, adds its repeats one after another and needs no scratch.
bool SumsInSequence(Fold fold, const Instruction& in)
{
    return fold == Fold::Sum && in.parameters.fullReduction.byCount;
}

// The manual's sizes: a record for each repeat and, to trace an index, those of up to two further rounds.
uint64_t ScratchBytes(Fold fold, const Instruction& in, const LaneSet& lanes)
{
    const uint64_t record = (fold == Fold::Sum ? 1 : 2) * ElementBytes(in.src[0]);
    const uint64_t repeats = in.parameters.fullReduction.byCount ? in.lanes.low / lanes.perRepeat() : lanes.repeats();
    const uint64_t first = std::max<uint64_t>(repeats, 1) * record;
    const uint64_t second =
        in.parameters.fullReduction.withIndex ? DivideUp(repeats * record, kRepeatBytes) * record : 0;
    const uint64_t third = second > record ? DivideUp(second, kRepeatBytes) * record : 0;
    return WholeBlocks(first) + WholeBlocks(second) + WholeBlocks(third);
}

// Chooses the values among the first `count` records of a value and an index.
MaskBits MaskOfRecords(uint64_t count)
{
    constexpr uint64_t kEvenBits = 0x5555555555555555;
    const MaskBits lanes = FirstBits(2 * count);
    return {lanes.low & kEvenBits, lanes.high & kEvenBits};
}

// Each round reduces the results of the one before, a repeat of them at a time. The last round's mask remains.
Aftermath AftermathOfSum(const Instruction& in, const LaneSet& lanes)
{
    if (SumsInSequence(Fold::Sum, in)) {
        const bool setsMask = in.lanes.form == Lanes::Form::Count;
        return {setsMask ? std::optional(kFullMask) : std::nullopt, setsMask, kThroughScalarUnit};
    }
    const uint64_t sums = lanes.repeats();
    if (sums > lanes.perRepeat()) {
        return {FirstBits(DivideUp(sums, lanes.perRepeat()))};
    }
    // The second round runs in counter mode, and its number stays in the register.
    return {sums == 1 ? lanes.maskBits() : MaskBits{sums, 0}, false, kThroughScalarUnit};
}

Aftermath AftermathOfExtreme(const Instruction& in, const LaneSet& lanes)
{
    const auto [withIndex, byCount] = in.parameters.fullReduction;
    if (lanes.repeats() == 1) {
        return {byCount ? FirstBits(lanes.end()) : lanes.maskBits(), false, withIndex ? kNoFlags : kThroughScalarUnit};
    }
    // The whole repeats and the rest are reduced apart, and then their two results.
    if (byCount && lanes.end() % lanes.perRepeat() != 0) {
        return {FirstBits(2), false, kThroughScalarUnit};
    }
    const uint64_t recordsPerRepeat = lanes.perRepeat() / 2;
    uint64_t records = lanes.repeats();
    // Without an index there is a third round even for one record. With one there is no fourth mask.
    if (!withIndex || records > recordsPerRepeat) {
        records = DivideUp(records, recordsPerRepeat);
    }
    if (!withIndex && records > recordsPerRepeat) {
        records = DivideUp(records, recordsPerRepeat);
    }
    return {MaskOfRecords(records), false, kThroughScalarUnit};
}

void DescribeAll(Fold fold, const Instruction& in, const Core& core, Footprint& footprint)
{
    const LaneSet lanes = LanesOfDst(in, core);
    if (!RequireAllRepeats(in, core, footprint) || lanes.empty()) {
        return;
    }
    const bool isOneInstruction = !in.parameters.fullReduction.byCount && in.lanes.repeats == 1 && lanes.repeats() == 1;
    if (!SumsInSequence(fold, in) && !isOneInstruction && !RequireNormalMode(footprint, core.registers)) {
        return;
    }
    footprint.aftermath = fold == Fold::Sum ? AftermathOfSum(in, lanes) : AftermathOfExtreme(in, lanes);
    const uint32_t size = ElementBytes(in.src[0]);
    const bool withIndex = in.parameters.fullReduction.withIndex;
    lanes.Touch(footprint, "src", in.src[0], AccessKind::Read);
    if (!SumsInSequence(fold, in)) {
        TouchFirst(footprint, "sharedTmpBuffer", in.scratch, AccessKind::Scratch, ScratchBytes(fold, in, lanes));
    }
    TouchFirst(footprint, "dst", in.dst, AccessKind::Write, withIndex ? 2 * size : size, size);
    footprint.cost = {lanes.repeats() + DivideUp(lanes.repeats(), lanes.perRepeat()), kTreeCycles, withIndex ? 4U : 2U,
                      true};
}

void ReduceAll(Fold fold, const Instruction& in, Core& core)
{
    const LaneSet lanes = LanesOfDst(in, core);
    const Operand& src = in.src[0];
    const Folder folder(fold, src.dtype, core);
    const uint32_t size = ElementBytes(src);
    std::vector<float> sums;
    Best best;
    for (uint64_t r = 0; r < lanes.repeats(); ++r) {
        Repeat repeat(lanes, r, src, folder, core);
        if (fold != Fold::Sum) {
            const size_t place = repeat.FindExtreme(folder);
            best.Offer(folder, folder.Round(repeat.values[place]),
                       lanes.ByteOffset(src, r * repeat.count + place) / size);
        } else if (SumsInSequence(fold, in) && r > 0) {
            sums[0] = folder.Round(sums[0] + folder.Tree(repeat.values, repeat.count));
        } else {
            sums.push_back(folder.Tree(repeat.values, repeat.count));
        }
    }
    if (!lanes.empty()) {
        if (fold == Fold::Sum) {
            best.value = folder.Tree(sums.data(), sums.size());
        }
        folder.Store(core.Ub(in.dst), best.value);
        if (in.parameters.fullReduction.withIndex) {
            std::memcpy(core.Ub(in.dst, size), &best.index, size);
        }
        best.LeaveInRegisters(folder, core);
    }
}

template <Fold kFold>
constexpr Operation FullReduction(const char* name)
{
    return {name, Unit::Vector,
            [](const Instruction& in, const Core& core, Footprint& out) { DescribeAll(kFold, in, core, out); },
            [](const Instruction& in, Core& core) { return ReduceAll(kFold, in, core), uint64_t{0}; }, nullptr};
}

LaneSet LanesOfSource(const Instruction& in, const Core& core)
{
    return {in.lanes, core.registers, BitsOf(in.src[0].dtype)};
}

void DescribeAccumulation(const Instruction& in, const Core& core, Footprint& footprint)
{
    if (const LaneSet lanes = LanesOfSource(in, core); lanes.Require(footprint) && !lanes.empty()) {
        lanes.Touch(footprint, "src", in.src[0], AccessKind::Read);
        footprint.cost = {lanes.repeats(), kTreeCycles};
    }
}

uint64_t Accumulate(const Instruction& in, Core& core)
{
    const LaneSet lanes = LanesOfSource(in, core);
    const Folder folder(Fold::Sum, in.src[0].dtype, core);
    float sum = folder.Identity();
    for (uint64_t r = 0; r < lanes.repeats(); ++r) {
        Repeat repeat(lanes, r, in.src[0], folder, core);
        sum = folder.Round(sum + folder.Tree(repeat.values, repeat.count));
    }
    core.registers.reduceResult[0] = folder.Bits(sum);
    return 0;
}

}  // namespace

namespace ops {

const Operation kAccumulateSum = {"vcadd", Unit::Vector, DescribeAccumulation, Accumulate, nullptr};
const Operation kPairReduceSum = GroupReduction<Fold::Sum, Group::Pair>("PairReduceSum");
const Operation kBlockReduceSum = GroupReduction<Fold::Sum, Group::Block>("BlockReduceSum");
const Operation kBlockReduceMax = GroupReduction<Fold::Max, Group::Block>("BlockReduceMax");
const Operation kBlockReduceMin = GroupReduction<Fold::Min, Group::Block>("BlockReduceMin");
const Operation kWholeReduceSum = GroupReduction<Fold::Sum, Group::Repeat>("WholeReduceSum");
const Operation kWholeReduceMax = GroupReduction<Fold::Max, Group::Repeat>("WholeReduceMax");
const Operation kWholeReduceMin = GroupReduction<Fold::Min, Group::Repeat>("WholeReduceMin");
const Operation kReduceSum = FullReduction<Fold::Sum>("ReduceSum");
const Operation kReduceMax = FullReduction<Fold::Max>("ReduceMax");
const Operation kReduceMin = FullReduction<Fold::Min>("ReduceMin");
const Operation kGetReduceResult = {
    "GetReduceResult", Unit::Scalar,
    [](const Instruction&, const Core&, Footprint& footprint) { footprint.steeredByData = true; },
    [](const Instruction& in, Core& core) {
        return core.registers.reduceResult[static_cast<int>(in.parameters.reductionResult)];
    },
    nullptr};

}  // namespace ops
}  // namespace opsim
