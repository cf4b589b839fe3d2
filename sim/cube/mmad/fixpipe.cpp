// Fixpipe, and DataCopy out of the L0C.
#include <cstring>

#include "checks/range_map.h"
#include "core/text.h"
#include "cube/mmad/controls.h"
#include "cube/mmad/conversion.h"
#include "cube/mmad/product.h"
#include "cube/mmad/rules.h"
#include "cube/mmad/unit_flags.h"
#include "cube/mmad_calls.h"

namespace opsim::cube {
namespace {

constexpr uint32_t kMaxColumns = 4095;
constexpr uint32_t kMaxNdRows = 8192;
constexpr uint32_t kMaxSrcNdStride = 512;
constexpr uint32_t kMostRows = 1 << 17;  // the simulator's own limit, far above what the L0C holds

constexpr Rule kAtomicResultType = {"atomic-type", "give the atomic mode the type of dst, not that of the sums"};

// Columns whose results lie side by side, one row after another: all of an ND matrix, or a column of NZ fractals.
struct Panel {
    uint64_t src;  // of its matrix. These and the next two count bytes.
    uint64_t dst;
    uint64_t rowBytes;
    uint64_t rowPitch;
    uint32_t firstColumn;
    uint32_t columns;
};

// Its sources are the sums and, in the modes that have one, the table of scales.
struct Drain : ChipRecord {
    static const Drain& Of(const Instruction& copy) { return static_cast<const Drain&>(*copy.parameters.record); }

    bool IsIdle() const { return params.mSize == 0 || params.nSize == 0 || params.ndNum == 0; }
    bool HasTable() const { return quant->scales == QuantFacts::Scales::PerColumn; }
    // Of an NZ result. Two fractals of bytes merge, and one of floats may be split.
    uint32_t FractalWidth() const
    {
        return resultBytes == 1 ? 2 * kLines : params.isChannelSplit ? kLines / 2 : kLines;
    }
    uint64_t PlaceOfSum(uint32_t row, uint32_t column) const
    {
        return (uint64_t{column} / kLines * params.srcStride + row) * kSumLineBytes + column % kLines * kSumBytes;
    }

    template <typename Visit>
    void ForEachPanel(Visit visit) const
    {
        for (uint64_t matrix = 0; isNd && matrix < params.ndNum; ++matrix) {
            visit(Panel{matrix * params.srcNdStride * kSumFractalBytes, matrix * params.dstNdStride * resultBytes,
                        params.nSize * resultBytes, params.dstStride * resultBytes, 0, params.nSize});
        }
        const uint32_t width = FractalWidth();
        for (uint32_t column = 0; !isNd && column < params.nSize; column += width) {
            const uint32_t columns = std::min(width, params.nSize - column);
            visit(Panel{0, uint64_t{column} / width * params.dstStride * kBlockBytes, columns * resultBytes,
                        columns * resultBytes, column, columns});
        }
    }

    // The offset and the bytes of each column of fractals that it reads.
    template <typename Visit>
    void ForEachSource(Visit visit) const
    {
        for (uint64_t matrix = 0; matrix < (isNd ? params.ndNum : 1); ++matrix) {
            for (uint32_t column = 0; column < params.nSize; column += kLines) {
                visit(matrix * params.srcNdStride * kSumFractalBytes + PlaceOfSum(0, column),
                      uint64_t{params.mSize} * kSumLineBytes);
            }
        }
    }

    AscendC::FixpipeParamsV220 params;
    bool isNd;
    const QuantFacts* quant = nullptr;
    uint64_t resultBytes = 0;
    std::initializer_list<Limit> furtherLimits = {};
};

bool RequireShape(const Drain& drain, Footprint& footprint)
{
    const AscendC::FixpipeParamsV220& params = drain.params;
    const uint32_t width = drain.FractalWidth();
    // What one row, or one column of fractals, takes up. Results must not overlap.
    const bool hasSecond = drain.isNd ? params.mSize > 1 : params.nSize > width;
    const int64_t leastStride = !hasSecond   ? 1
                                : drain.isNd ? params.nSize
                                             : params.mSize * width * drain.resultBytes / kBlockBytes;
    return footprint.Require({"nSize", params.nSize, 0, kMaxColumns, drain.isNd ? 1 : std::min(width, kLines)}) &&
           footprint.Require({"mSize", params.mSize, 0, drain.isNd ? kMaxNdRows : UINT16_MAX}) &&
           footprint.Require({drain.isNd ? "dstStride (in elements)" : "dstStride (in blocks)", params.dstStride,
                              leastStride, UINT32_MAX}) &&
           (!drain.isNd || params.ndNum == 1 ||
            (footprint.Require({"srcNdStride", params.srcNdStride, 0, kMaxSrcNdStride}) &&
             footprint.Require({"ndNum * mSize", int64_t{params.ndNum} * params.mSize, 0, kMostRows}))) &&
           (!params.isChannelSplit ||
            footprint.Require({"unitFlag, with the channel split,", params.unitFlag, 0, 0})) &&
           DescribeUnitFlag(params.unitFlag, footprint);
}

void RequireMatricesApart(Footprint& footprint)
{
    const Footprint::RangeSpan span = footprint.RangesOf(footprint.accesses.back());
    std::vector<Range> rows(span.begin(), span.end());
    std::sort(rows.begin(), rows.end(), [](Range left, Range right) { return left.begin < right.begin; });
    uint64_t shared = 0;
    for (size_t i = 1; i < rows.size() && shared == 0; ++i) {
        shared = rows[i - 1].end > rows[i].begin ? std::min(rows[i - 1].end, rows[i].end) - rows[i].begin : 0;
    }
    footprint.Require({"the overlap, in bytes, of two matrices in dst", static_cast<int64_t>(shared), 0, 0});
}

void DescribeDrain(const Instruction& copy, const Core& core, Footprint& footprint)
{
    const Drain& drain = Drain::Of(copy);
    for (const Limit& limit : drain.furtherLimits) {
        footprint.Require(limit);
    }
    if (drain.IsIdle() || !RequireShape(drain, footprint)) {
        return;
    }
    const uint32_t rows = drain.params.mSize;
    const bool isAtomic = copy.dst.address.space == Space::Global && core.registers.atomicMode != AtomicMode::None;
    footprint.Begin("dst", copy.dst, isAtomic ? AccessKind::Atomic : AccessKind::Write, drain.isNd ? 1 : kBlockBytes);
    drain.ForEachPanel([&](const Panel& panel) {
        footprint.cost.repeats += drain.isNd ? rows : 1;
        const uint32_t together = panel.rowPitch == panel.rowBytes ? rows : 1;
        for (uint32_t row = 0; row < rows; row += together) {
            footprint.Touch(panel.dst + row * panel.rowPitch, together * panel.rowBytes);
        }
    });
    if (drain.isNd && drain.params.ndNum > 1) {
        RequireMatricesApart(footprint);
    }
    footprint.Begin("src", copy.src[0], AccessKind::Read, kSumLineBytes);
    drain.ForEachSource([&](uint64_t offset, uint64_t bytes) { footprint.Touch(offset, bytes); });
    if (drain.HasTable()) {
        footprint.TouchFirst(copy.src[1].address.space == Space::Fb ? "the table of scales" : "cbufWorkspace",
                             copy.src[1], AccessKind::Read, drain.params.nSize * sizeof(uint64_t));
    }
}

// One for each column. Those that nothing has written are a finding only if they reach a result.
std::vector<uint64_t> ScalesOf(const Instruction& copy, Core& core)
{
    const Drain& drain = Drain::Of(copy);
    if (drain.quant->scales == QuantFacts::Scales::None) {
        return {};
    }
    std::vector<uint64_t> scales(drain.params.nSize, drain.params.deqScalar);
    const BitPlace table = PlaceOf(copy.src[1]);
    if (drain.HasTable()) {
        std::memcpy(scales.data(), core.Local(copy.src[1].address), scales.size() * sizeof(uint64_t));
    }
    const RangeMap* undefined = core.undefinedBits.local;
    for (size_t column = 0; column < scales.size(); ++column) {
        const Range bits = {table.bit + column * 64, table.bit + column * 64 + 32};
        if (!IsValidScale(scales[column]) &&
            (!drain.HasTable() || (undefined != nullptr && !undefined[IndexOf(table.space)].Meets(bits)))) {
            core.Report({&kQuantScale, copy.at,
                         Format("the scale of %s for column %zu has the bits 0x%08x: an infinity, a NaN or a subnormal",
                                copy.operation->name, column, static_cast<uint32_t>(scales[column]))});
            break;
        }
    }
    return scales;
}

void GatherSums(const Drain& drain, const Panel& panel, const uint8_t* matrix, Range rows, uint32_t* to)
{
    for (uint32_t done = 0; done < panel.columns; done += kLines) {
        const uint8_t* from = matrix + drain.PlaceOfSum(rows.begin, panel.firstColumn + done);
        const uint32_t count = std::min(kLines, panel.columns - done);
        for (uint64_t row = 0; row < rows.end - rows.begin; ++row, from += kSumLineBytes) {
            count == kLines ? std::memcpy(to + row * panel.columns + done, from, kSumLineBytes)
                            : std::memcpy(to + row * panel.columns + done, from, count * kSumBytes);
        }
    }
}

uint64_t ExecuteDrain(const Instruction& copy, Core& core)
{
    const Drain& drain = Drain::Of(copy);
    if (drain.IsIdle()) {
        return 0;
    }
    const std::vector<uint64_t> scales = ScalesOf(copy, core);
    drain.ForEachPanel([&](const Panel& panel) {
        const Conversion conversion = {*drain.quant,
                                       copy.src[0].dtype,
                                       drain.params.reluEn,
                                       core.registers,
                                       scales.empty() ? nullptr : &scales[panel.firstColumn],
                                       panel.columns};
        alignas(64) uint32_t sums[kMaxColumns + 1];
        const uint32_t rowsAtOnce = std::size(sums) / panel.columns;
        for (uint32_t first = 0; first < drain.params.mSize; first += rowsAtOnce) {
            const uint32_t rows = std::min(rowsAtOnce, drain.params.mSize - first);
            GatherSums(drain, panel, core.Local(copy.src[0].address, panel.src), {first, first + rows}, sums);
            Convert(conversion, sums, rows);
            const uint32_t together = panel.rowPitch == panel.rowBytes ? rows : 1;
            for (uint32_t row = 0; row < rows; row += together) {
                const uint8_t* results = reinterpret_cast<const uint8_t*>(sums) + row * panel.rowBytes;
                const uint64_t offset = panel.dst + (first + row) * panel.rowPitch;
                if (copy.dst.address.space == Space::Global) {
                    core.WriteGlobal(copy.dst, offset, results, together * panel.rowBytes);
                } else {
                    std::memcpy(core.Local(copy.dst.address, offset), results, together * panel.rowBytes);
                }
            }
        }
    });
    return 0;
}

void FollowDrain(const Instruction& copy, const Core&, FlowSink& sink)
{
    const Drain& drain = Drain::Of(copy);
    const uint32_t bits = drain.resultBytes * 8;
    std::vector<Range> undefined;
    drain.ForEachPanel([&](const Panel& panel) {
        for (uint32_t done = 0; done < panel.columns; done += kLines) {
            const uint32_t column = panel.firstColumn + done;
            const uint32_t count = std::min(kLines, panel.columns - done);
            const auto sumAt = [&](uint32_t row) {
                return PlaceOf(copy.src[0], (panel.src + drain.PlaceOfSum(row, column)) * 8);
            };
            const BitPlace scales = PlaceOf(copy.src[1], column * 64);
            undefined.clear();
            sink.ListUndefined(sumAt(0), sumAt(drain.params.mSize - 1).bit - sumAt(0).bit + count * kSumBytes * 8,
                               undefined);
            if (drain.HasTable()) {
                sink.ListUndefined(scales, count * 64, undefined);
            }
            for (uint32_t row = 0; !undefined.empty() && row < drain.params.mSize; ++row) {
                const BitPlace results = PlaceOf(copy.dst, (panel.dst + row * panel.rowPitch) * 8 + done * bits);
                if (drain.HasTable()) {
                    sink.Map(results, bits, scales, 64, count);
                }
                sink.Map(results, bits, sumAt(row), kSumBytes * 8, count);
            }
        }
    });
}

const Operation kFixpipe = {"Fixpipe", Unit::Copy, DescribeDrain, ExecuteDrain, FollowDrain};
const Operation kCopyFromL0C = {"DataCopy", Unit::Copy, DescribeDrain, ExecuteDrain, FollowDrain};

// Completes the record. False after a finding.
bool Prepare(RunningCore& core, Drain& drain, const Instruction& copy)
{
    const char* name = copy.operation->name;
    const Operand& src = copy.src[0];
    const bool isToL1 = copy.dst.address.space != Space::Global;
    drain.quant = QuantFactsOf(drain.params.quantPre);
    drain.resultBytes = BitsOf(copy.dst.dtype) / 8;
    drain.isNd &= !isToL1;
    drain.params.isChannelSplit &= !isToL1 && !drain.isNd && copy.dst.dtype == DType::Float;
    if (!core.IsCube()) {
        return drain.quant != nullptr;
    }
    if (!RequireIn(core, Space::L0C, src, "src", name, copy.at) ||
        (isToL1 && !RequireIn(core, Space::L1, copy.dst, "dst", name, copy.at))) {
        return false;
    }
    if (drain.quant == nullptr || !drain.quant->Converts(src.dtype, copy.dst.dtype)) {
        core.Fault(kQuantMode, copy.at, "%s turns %s into %s, but its quantPre is %s", name, NameOf(src.dtype),
                   NameOf(copy.dst.dtype), drain.quant != nullptr ? drain.quant->name : "no mode of this chip");
        return false;
    }
    const DType atomic = core.registers.atomicType;
    const DType result = copy.dst.dtype == DType::Uint8 ? DType::Int8 : copy.dst.dtype;
    if (!isToL1 && core.registers.atomicMode != AtomicMode::None && atomic != result) {
        core.Fault(kAtomicResultType, copy.at, "%s writes %s, but the atomic mode combines its bits as %s", name,
                   NameOf(copy.dst.dtype), NameOf(atomic));
    }
    return true;
}

void IssueDrain(RunningCore& core, const Instruction& copy)
{
    const Drain& drain = Drain::Of(copy);
    const Address& src = copy.src[0].address;
    if (src.space == Space::L0C && core.IsCube() && UsesUnitFlags(drain.params.unitFlag) && !drain.IsIdle()) {
        UnitFlags& flags = core.Attached<UnitFlags>();
        const UnitFlags::Use use = {copy.operation->name, copy.at, src, drain.params.unitFlag};
        bool goesOn = true;
        drain.ForEachSource([&](uint64_t offset, uint64_t bytes) {
            goesOn = goesOn && flags.BeforeReading(core, use, {src.value + offset, src.value + offset + bytes});
        });
    }
    core.Issue(copy);
}

}  // namespace

void Fixpipe(const Operand& dst, const Operand& src, const AscendC::FixpipeParamsV220& params,
             AscendC::CO2Layout layout, CallSite at, const Operand& scales)
{
    RunningCore& core = RunningCore::Current();
    Drain drain = {{}, params, layout == AscendC::CO2Layout::ROW_MAJOR};
    const Instruction copy = {&kFixpipe, at, dst, {src, scales}, {}, {}, 0, &drain};
    if (!Prepare(core, drain, copy) || (core.IsCube() && drain.HasTable() &&
                                        !RequireIn(core, Space::L1, scales, "cbufWorkspace", kFixpipe.name, at))) {
        return;
    }
    MmadControls& controls = core.Attached<MmadControls>();
    if (drain.isNd) {
        controls.matrices = {params.ndNum, params.srcNdStride, params.dstNdStride};
    }
    if (drain.quant->scales == QuantFacts::Scales::One) {
        controls.scale = params.deqScalar;
    }
    IssueDrain(core, copy);
}

void CopyFromL0C(const Operand& dst, const Operand& src, const AscendC::DataCopyCO12DstParams& params, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const MmadControls& controls = core.Attached<MmadControls>();
    const NdMatrices matrices = params.nz2ndEn ? controls.matrices.value_or(NdMatrices{}) : NdMatrices{};
    const std::initializer_list<Limit> limits = {{"reluPre", params.reluPre, 0, 1},
                                                 {"clipReluPre", params.clipReluPre, 0, 0},
                                                 {"eltWiseOp", params.eltWiseOp, 0, 0}};
    Drain drain = {{},
                   {params.nSize, params.mSize, params.srcStride, params.dstStride, params.reluPre != 0,
                    params.quantPre, static_cast<int64_t>(controls.scale.value_or(0)), matrices.count,
                    matrices.srcStride, matrices.dstStride, params.unitFlag, params.channelSplit},
                   params.nz2ndEn};
    drain.furtherLimits = limits;
    const Instruction copy = {&kCopyFromL0C, at, dst, {src, controls.scaleTable.value_or(Operand{})}, {}, {}, 0,
                              &drain};
    if (!Prepare(core, drain, copy)) {
        return;
    }
    const char* missing = drain.isNd && !controls.matrices                                    ? "SetFixpipeNz2ndFlag"
                          : drain.quant->scales == QuantFacts::Scales::One && !controls.scale ? "SetFixpipePreQuantFlag"
                          : drain.HasTable() && !controls.scaleTable                          ? "SetFixPipeConfig"
                                                                                              : nullptr;
    if (missing != nullptr && core.IsCube() && !drain.IsIdle()) {
        return core.Fault(kFixpipeRegister, at, "DataCopy needs what %s sets, but this kernel has not called it",
                          missing);
    }
    IssueDrain(core, copy);
}

}  // namespace opsim::cube
