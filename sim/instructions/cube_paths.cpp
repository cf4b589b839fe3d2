// DataCopy's paths into and out of the L1: which exist, those into the two tables, and those from a vector core.
#include "instructions/cube_paths.h"

#include <cstring>

#include "core/running_core.h"
#include "instructions/copy_layout.h"
#include "instructions/l1_relay.h"

namespace opsim {
namespace {

constexpr Rule kNoRelay = {"no-matmul-server",
                           "call REGIST_MATMUL_OBJ first, or copy to global memory and load that on the cube core"};

// In which the lengths of a copy into a table count, and the gaps in the table.
constexpr uint64_t TableUnit(Space space) { return space == Space::Bt ? 64 : 128; }

// Halves become floats on their way into the bias table.
uint64_t Widening(const Instruction& copy) { return BitsOf(copy.dst.dtype) / BitsOf(copy.src[0].dtype); }

void DescribeTableCopy(const Instruction& copy, const Core&, Footprint& footprint)
{
    const CopyLayout& layout = *copy.parameters.copy;
    if (!footprint.Require({"blockCount", static_cast<int64_t>(layout.count), 0, kMaxBursts}) || layout.count == 0 ||
        layout.bytes == 0) {
        return;
    }
    footprint.cost.repeats = layout.count;
    footprint.Begin("dst", copy.dst, AccessKind::Write, TableUnit(copy.dst.address.space));
    TouchApart(footprint, layout.count, layout.bytes * Widening(copy), layout.dstPitch);
    footprint.Begin("src", copy.src[0], AccessKind::Read);
    TouchApart(footprint, layout.count, layout.bytes, layout.srcPitch);
}

uint64_t ExecuteTableCopy(const Instruction& copy, Core& core)
{
    if (Widening(copy) == 1) {
        return ExecuteBursts(copy, core);
    }
    const CopyLayout& layout = *copy.parameters.copy;
    for (uint64_t burst = 0; burst < layout.count; ++burst) {
        for (uint64_t offset = 0; offset < layout.bytes; offset += sizeof(half)) {
            half narrow;
            std::memcpy(&narrow, core.Local(copy.src[0].address, burst * layout.srcPitch + offset), sizeof(narrow));
            const float wide = narrow;
            std::memcpy(core.Local(copy.dst.address, burst * layout.dstPitch + offset * 2), &wide, sizeof(wide));
        }
    }
    return 0;
}

void FollowTableCopy(const Instruction& copy, const Core&, FlowSink& sink)
{
    const CopyLayout& layout = *copy.parameters.copy;
    for (uint64_t burst = 0; burst < layout.count; ++burst) {
        sink.Map(PlaceOf(copy.dst, burst * layout.dstPitch * 8), BitsOf(copy.dst.dtype),
                 PlaceOf(copy.src[0], burst * layout.srcPitch * 8), BitsOf(copy.src[0].dtype),
                 layout.bytes / ElementBytes(copy.src[0]));
    }
}

const Operation kTableCopy = {"DataCopy", Unit::Copy, &DescribeTableCopy, &ExecuteTableCopy, &FollowTableCopy};

void CopyIntoTable(const Operand& dst, const Operand& src, const Bursts& bursts, CallSite at)
{
    const bool takesTypes = dst.address.space == Space::Fb ? dst.dtype == DType::Uint64 && src.dtype == dst.dtype
                            : dst.dtype == DType::Float    ? src.dtype == DType::Float || src.dtype == DType::Half
                                                           : dst.dtype == DType::Int32 && src.dtype == dst.dtype;
    if (!takesTypes) {
        return RefuseMove("DataCopy", dst, src, at);
    }
    const uint64_t unit = TableUnit(dst.address.space);
    const uint64_t bytes = bursts.length * unit;
    const CopyLayout layout = {bursts.count, bytes, bytes + bursts.srcGap * kBlockBytes,
                               bytes * BitsOf(dst.dtype) / BitsOf(src.dtype) + bursts.dstGap * unit};
    Issue({&kTableCopy, at, dst, {src}, {}, {}, 0, &layout});
}

// A vector core asks its cube core for the load, if that serves it.
void LoadIntoL1(const L1Load& load, CallSite at)
{
    const Core& core = Core::Current();
    if (!core.IsCube() && core.Attached<L1Relay>().post != nullptr) {
        return core.Attached<L1Relay>().post(load, at);
    }
    Perform(load, at);
}

// Where a vector core leaves data for its cube core. Empty when there is nothing to do.
std::optional<Operand> Stage(const Operand& src, uint64_t bytes, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    if (bytes == 0 || (core.IsCube() && core.launch().shape.IsMixed())) {
        return {};
    }
    const L1Relay& relay = core.Attached<L1Relay>();
    if (relay.stage == nullptr) {
        core.Fault(kNoRelay, at, "a copy from the UB to the L1 goes through Matmul's server, and none is registered");
        return {};
    }
    return Operand{relay.stage(bytes, at), src.dtype};
}

bool HoldsForOneMatrix(const NdToNz& params, CallSite at)
{
    return Holds({{"ndNum", params.ndNum, 1, 1},
                  {"nValue", params.nValue, 1, 16384},
                  {"dValue", params.dValue, 1, 65535},
                  {"srcDValue", params.srcDValue, 1, 65535}},
                 at);
}

// From a matrix's first byte to its last.
uint64_t ReachOf(const NdToNz& params, const Operand& src)
{
    return ((params.nValue - 1) * params.srcDValue + params.dValue) * ElementBytes(src);
}

void RelayBlocks(const Operand& dst, const Operand& src, const Bursts& bursts, CallSite at)
{
    if (const auto staged = Stage(src, bursts.count * bursts.length * kBlockBytes, at)) {
        CopyBlocks(*staged, src, {bursts.count, bursts.length, bursts.srcGap, 0}, at);
        LoadIntoL1({dst, *staged, false, {bursts.count, bursts.length, 0, bursts.dstGap}, {}}, at);
    }
}

void RelayMatrix(const Operand& dst, const Operand& src, const NdToNz& params, CallSite at)
{
    if (!HoldsForOneMatrix(params, at)) {
        return;
    }
    const uint64_t bytes = ReachOf(params, src);
    const uint64_t row = params.dValue * ElementBytes(src);
    const uint64_t pitch = params.srcDValue * ElementBytes(src);
    const bool skipsGaps = pitch % kBlockBytes == 0 && pitch > row && params.nValue <= kMaxBursts;
    const Bursts rows = {static_cast<uint64_t>(params.nValue), row, (pitch - row) / kBlockBytes, pitch - row};
    if (const auto staged = Stage(src, bytes, at)) {
        CopyBytes(*staged, src, skipsGaps ? rows : Bursts{1, bytes, 0, 0}, {}, at);
        LoadIntoL1({dst, *staged, true, {}, params}, at);
    }
}

}  // namespace

void RefuseMove(const char* call, const Operand& dst, const Operand& src, CallSite at, const char* verb)
{
    RunningCore& core = RunningCore::Current();
    const std::string as = dst.dtype == src.dtype ? "" : std::string(" as ") + NameOf(dst.dtype);
    core.Fault(kUnsupportedMove, at, "%s cannot %s %s from the %s to the %s%s", call, verb, NameOf(src.dtype),
               core.kind().MemoryOf(src.address.space).name, core.kind().MemoryOf(dst.address.space).name, as.c_str());
}

std::vector<Range> OverlapsAmong(std::vector<Range> written)
{
    std::sort(written.begin(), written.end(), [](Range a, Range b) { return a.begin < b.begin; });
    std::vector<Range> overlaps;
    uint64_t reached = 0;
    for (const Range range : written) {
        if (range.begin < reached) {
            overlaps.push_back({range.begin, std::min(range.end, reached)});
        }
        reached = std::max(reached, range.end);
    }
    return overlaps;
}

void UndefineAll(const std::vector<Range>& bytes, const Operand& dst, FlowSink& sink)
{
    for (const Range range : bytes) {
        sink.Undefine(PlaceOf(dst, range.begin * 8), (range.end - range.begin) * 8);
    }
}

void Perform(const L1Load& load, CallSite at)
{
    if (load.isNdToNz) {
        IssueNdToNz(load.dst, load.src, load.matrices, at);
    } else {
        IssueBlockCopy(load.dst, load.src, load.bursts, at);
    }
}

void CopyCubeBlocks(const Operand& dst, const Operand& src, const Bursts& bursts, CallSite at)
{
    const Space to = dst.address.space;
    const Space from = src.address.space;
    if (to == Space::None || from == Space::None || (to == Space::Global && from == Space::L1)) {
        IssueBlockCopy(dst, src, bursts, at);
    } else if (to == Space::L1 && from == Space::Global) {
        LoadIntoL1({dst, src, false, bursts, {}}, at);
    } else if (to == Space::L1 && from == Space::Ub && dst.dtype == src.dtype) {
        RelayBlocks(dst, src, bursts, at);
    } else if ((to == Space::Bt || to == Space::Fb) && from == Space::L1) {
        CopyIntoTable(dst, src, bursts, at);
    } else {
        RefuseMove("DataCopy", dst, src, at);
    }
}

void CopyCubeMatrices(const Operand& dst, const Operand& src, const NdToNz& params, CallSite at)
{
    if (dst.address.space != Space::L1 || !LiesIn(src, {Space::Global, Space::Ub}) || BitsOf(src.dtype) > 32) {
        RefuseMove("DataCopy from ND to NZ", dst, src, at);
    } else if (src.address.space == Space::Ub) {
        RelayMatrix(dst, src, params, at);
    } else {
        LoadIntoL1({dst, src, true, {}, params}, at);
    }
}

void CopyBetweenLocals(const Operand& dst, const Operand& src, uint64_t bytes, CallSite at)
{
    const Space to = dst.address.space;
    CopyBlocks(dst, src, {1, bytes / (to == Space::Bt || to == Space::Fb ? TableUnit(to) : kBlockBytes), 0, 0}, at);
}

void CopyConverting(const Operand& dst, const Operand& src, const Bursts& bursts, CallSite at)
{
    if (dst.dtype == src.dtype || dst.address.space == Space::Bt) {
        CopyBlocks(dst, src, bursts, at);
    } else {
        RefuseMove("DataCopy", dst, src, at);
    }
}

void CopyPaddedBlocks(const Operand& dst, const Operand& src, const Bursts& bursts, pad_t mode, CallSite at)
{
    if (Holds({{"padMode", mode, PAD_NONE, PAD_NONE}}, at)) {
        CopyBlocks(dst, src, bursts, at);
    }
}

void CopyBytesToNz(const Operand& dst, const Operand& src, const Bursts& bursts, const NdToNz& params, CallSite at)
{
    if (dst.address.space != Space::L1 || !LiesIn(src, {Space::Ub})) {
        return RefuseMove("DataCopyPad from ND to NZ", dst, src, at);
    }
    if (!HoldsForOneMatrix(params, at) || bursts.count == 0) {
        return;
    }
    const uint64_t written = bursts.count * (bursts.length + bursts.dstGap) - bursts.dstGap;
    if (const auto staged = Stage(src, std::max(written, ReachOf(params, src)), at)) {
        CopyBytes(*staged, src, bursts, {}, at);
        LoadIntoL1({dst, *staged, true, {}, params}, at);
    }
}

}  // namespace opsim
