// DataCopy and DataCopyPad. The slicing and NZ forms are expanded into plain ones.
#include "basic_api/data_copy.h"

#include <cstring>

#include "instructions/copy_layout.h"
#include "instructions/cube_paths.h"

namespace opsim {

namespace {

using Filler = CopyLayout::Filler;

constexpr uint32_t kMaxSliceRank = 8;
constexpr uint64_t kFractalSide = 16;

inline __attribute__((always_inline)) void TouchBursts(Footprint& footprint, const char* role, const Operand& operand,
                                                       AccessKind kind, uint32_t globalAlignment, uint64_t count,
                                                       uint64_t bytes, uint64_t pitch)
{
    const uint32_t alignment = IsGlobal(operand) ? globalAlignment : kAlignedAsItsMemory;
    if (pitch == bytes || count == 1) {
        footprint.TouchFirst(role, operand, kind, count * bytes, alignment);
    } else {
        footprint.Begin(role, operand, kind, alignment);
        TouchApart(footprint, count, bytes, pitch);
    }
}

inline __attribute__((always_inline)) void DescribeBursts(const Instruction& copy, const Core& core,
                                                          Footprint& footprint, uint32_t globalAlignment)
{
    const CopyLayout& layout = *copy.parameters.copy;
    if (!footprint.Require({"blockCount", static_cast<int64_t>(layout.count), 0, kMaxBursts}) || layout.count == 0 ||
        layout.bytes == 0) {
        return;
    }
    const bool isAtomic = IsGlobal(copy.dst) && core.registers.atomicMode != AtomicMode::None;
    const uint64_t written = WrittenBytes(copy);
    footprint.writesUndefined = written > layout.bytes && layout.filler != Filler::Value;
    footprint.cost.repeats = layout.count;
    TouchBursts(footprint, "dst", copy.dst, isAtomic ? AccessKind::Atomic : AccessKind::Write, globalAlignment,
                layout.count, written, layout.dstPitch);
    TouchBursts(footprint, "src", copy.src[0], AccessKind::Read, globalAlignment, layout.count, layout.bytes,
                layout.srcPitch);
}

template <bool isOfL1>
void DescribeBlocks(const Instruction& copy, const Core& core, Footprint& footprint)
{
    const CopyLayout& layout = *copy.parameters.copy;
    if (footprint.Require({"blockLen", static_cast<int64_t>(layout.bytes) / kBlockBytes, 0, kMaxBlocks})) {
        DescribeBursts(copy, core, footprint, isOfL1 ? 1 : ElementBytes(copy.dst));
    }
}

// The cost of a copy on the vector pipe is counted in repeats.
void DescribeWithinCore(const Instruction& copy, const Core& core, Footprint& footprint)
{
    DescribeBlocks<false>(copy, core, footprint);
    footprint.cost.repeats *= (copy.parameters.copy->bytes + kRepeatBytes - 1) / kRepeatBytes;
}

void DescribeBytes(const Instruction& copy, const Core& core, Footprint& footprint)
{
    if (RequireBytesAndPadding(copy, footprint)) {
        DescribeBursts(copy, core, footprint, 1);
    }
}

__attribute__((noinline)) void Pad(const Instruction& copy, uint8_t* burst)
{
    const CopyLayout& layout = *copy.parameters.copy;
    const uint64_t element = ElementBytes(copy.dst);
    const uint64_t left = layout.left;
    uint64_t value = copy.scalar;
    if (layout.filler == Filler::FirstElement) {
        std::memcpy(&value, burst, element);
    }
    for (const Range padding : {Range{0, left}, Range{left + layout.bytes, WrittenBytes(copy)}}) {
        for (uint64_t offset = padding.begin; offset < padding.end; offset += element) {
            std::memcpy(burst + offset, &value, element);
        }
    }
}

const Operation kCopy = {"DataCopy", Unit::Copy, &DescribeBlocks<false>, &ExecuteBursts, &FollowBursts};
const Operation kCopyOfL1 = {"DataCopy", Unit::Copy, &DescribeBlocks<true>, &ExecuteBursts, &FollowBursts};
const Operation kCopyWithinCore = {"DataCopy", Unit::Copy, &DescribeWithinCore, &ExecuteBursts, &FollowBursts};
const Operation kPaddedCopy = {"DataCopyPad", Unit::Copy, &DescribeBytes, &ExecuteBursts, &FollowBursts};

// States the limits of a form that is then expanded. Gives 1 when they hold.
const Operation kCheckParameters = {"DataCopy", Unit::Scalar,
                                    [](const Instruction& check, const Core&, Footprint& footprint) {
                                        for (const Limit& limit : *check.parameters.limits) {
                                            footprint.Require(limit);
                                        }
                                    },
                                    [](const Instruction&, Core&) -> uint64_t { return 1; }, nullptr};

inline __attribute__((always_inline)) void IssueCopy(const Operation& operation, const Operand& dst, const Operand& src,
                                                     const CopyLayout& layout, CallSite at, uint64_t padValue = 0)
{
    Issue({&operation, at, dst, {src}, {}, {}, padValue, &layout});
}

OPSIM_INLINE CopyLayout LayoutOfBlocks(const Bursts& bursts)
{
    return {bursts.count, bursts.length * kBlockBytes, (bursts.length + bursts.srcGap) * kBlockBytes,
            (bursts.length + bursts.dstGap) * kBlockBytes};
}

// Copies `count` rows of `bytes` each; in the UB, a row's last block is filled with zeros.
void CopyRows(const Operand& dst, uint64_t dstOffset, uint64_t dstPitch, const Operand& src, uint64_t srcOffset,
              uint64_t srcPitch, uint64_t count, uint64_t bytes, CallSite at)
{
    for (uint64_t done = 0; done < count; done += kMaxBursts) {
        const uint64_t bursts = std::min<uint64_t>(count - done, kMaxBursts);
        IssueCopy(kCopy, {Advance(dst.address, dstOffset + done * dstPitch), dst.dtype},
                  {Advance(src.address, srcOffset + done * srcPitch), src.dtype},
                  {bursts, bytes, srcPitch, dstPitch, 0, 0, Filler::Value}, at);
    }
}

// One side of a sliced copy. Dimension 0 is the innermost, and is cut into pieces of burstLen blocks.
struct Slicing {
    const AscendC::SliceInfo* slices;
    uint64_t elementBytes;

    uint64_t PieceElements(uint32_t axis) const
    {
        return axis == 0 ? uint64_t{slices[0].burstLen} * kBlockBytes / elementBytes : 1;
    }
    uint64_t Step(uint32_t axis) const { return PieceElements(axis) + slices[axis].stride; }
    int64_t Span(uint32_t axis) const
    {
        return int64_t{slices[axis].endIndex} - slices[axis].startIndex + 1 + slices[axis].stride;
    }
    int64_t Pieces(uint32_t axis) const { return Span(axis) / Step(axis); }

    // Of the first piece of the given row.
    uint64_t ByteOffset(uint64_t row, uint32_t rank) const
    {
        uint64_t offset = slices[0].startIndex;
        uint64_t extent = 1;
        for (uint32_t axis = 1; axis < rank; ++axis) {
            extent *= slices[axis - 1].shapeValue;
            offset += (slices[axis].startIndex + row % Pieces(axis) * Step(axis)) * extent;
            row /= Pieces(axis);
        }
        return offset * elementBytes;
    }

    bool IsValid(uint32_t axis, uint32_t rank, CallSite at) const
    {
        const AscendC::SliceInfo& slice = slices[axis];
        return Holds({{"burstLen", slice.burstLen, 1, axis == 0 ? kMaxBlocks : 1},
                      {"endIndex", slice.endIndex, slice.startIndex, axis + 1 < rank ? slice.shapeValue : UINT32_MAX}},
                     at) &&
               Holds({{"endIndex - startIndex + 1 + stride", Span(axis), 1, INT64_MAX,
                       axis == 0 ? static_cast<int64_t>(Step(0)) : 1},
                      {"the number of slices", Pieces(axis), 1, INT64_MAX}},
                     at);
    }
};

}  // namespace

__attribute__((noinline)) void TouchApart(Footprint& footprint, uint64_t count, uint64_t bytes, uint64_t pitch)
{
    for (uint64_t burst = 0; burst < count; ++burst) {
        footprint.Touch(burst * pitch, bytes);
    }
}

bool Holds(std::initializer_list<Limit> limits, CallSite at)
{
    Instruction check;
    check.operation = &kCheckParameters;
    check.at = at;
    check.parameters = &limits;
    return Issue(check) != 0;
}

bool RequireBytesAndPadding(const Instruction& copy, Footprint& footprint)
{
    const CopyLayout& layout = *copy.parameters.copy;
    const int64_t element = ElementBytes(copy.dst);
    const bool padsWideValue = element == 8 && layout.filler == Filler::Value;
    return footprint.Require({"blockLen", static_cast<int64_t>(layout.bytes), 0, kMaxBytes, element}) &&
           footprint.Require({"leftPadding", static_cast<int64_t>(layout.left) / element, 0, kBlockBytes / element}) &&
           footprint.Require(
               {"rightPadding", static_cast<int64_t>(layout.right) / element, 0, kBlockBytes / element}) &&
           footprint.Require({"a 64-bit paddingValue", padsWideValue ? static_cast<int64_t>(copy.scalar) : 0, 0, 0});
}

uint64_t ExecuteBursts(const Instruction& copy, Core& core)
{
    const CopyLayout& layout = *copy.parameters.copy;
    const Operand& src = copy.src[0];
    const uint64_t bytes = layout.bytes;
    const bool pads = WrittenBytes(copy) > bytes;
    for (uint64_t burst = 0; burst < layout.count && bytes > 0; ++burst) {
        const uint64_t from = burst * layout.srcPitch;
        const uint64_t to = burst * layout.dstPitch;
        if (IsGlobal(copy.dst)) {
            core.WriteGlobal(copy.dst, to, core.Local(src.address, from), bytes);
        } else if (IsGlobal(src)) {
            core.ReadGlobal(src, from, core.Local(copy.dst.address, to + layout.left), bytes);
            if (pads) {
                Pad(copy, core.Local(copy.dst.address, to));
            }
        } else {
            std::memmove(core.Local(copy.dst.address, to), core.Local(src.address, from), bytes);
        }
    }
    return 0;
}

void FollowBursts(const Instruction& copy, const Core&, FlowSink& sink)
{
    const CopyLayout& layout = *copy.parameters.copy;
    const uint64_t bytes = layout.bytes;
    const uint64_t left = layout.left;
    const uint64_t right = WrittenBytes(copy) - left - bytes;
    for (uint64_t burst = 0; burst < layout.count; ++burst) {
        const uint64_t to = burst * layout.dstPitch;
        sink.Map(PlaceOf(copy.dst, (to + left) * 8), 1, PlaceOf(copy.src[0], burst * layout.srcPitch * 8), 1,
                 bytes * 8);
        if (layout.filler != Filler::Value && left + right > 0) {
            sink.Undefine(PlaceOf(copy.dst, to * 8), left * 8);
            sink.Undefine(PlaceOf(copy.dst, (to + left + bytes) * 8), right * 8);
        }
    }
}

void CopyBlocks(const Operand& dst, const Operand& src, const Bursts& bursts, CallSite at)
{
    if (TouchesCube(dst, src)) {
        return CopyCubeBlocks(dst, src, bursts, at);
    }
    IssueCopy(IsGlobal(dst) || IsGlobal(src) ? kCopy : kCopyWithinCore, dst, src, LayoutOfBlocks(bursts), at);
}

void IssueBlockCopy(const Operand& dst, const Operand& src, const Bursts& bursts, CallSite at)
{
    IssueCopy(kCopyOfL1, dst, src, LayoutOfBlocks(bursts), at);
}

void CopyBytes(const Operand& dst, const Operand& src, const Bursts& bursts, const Padding& padding, CallSite at)
{
    if (TouchesCube(dst, src)) {
        return RefuseMove("DataCopyPad", dst, src, at);
    }
    CopyLayout layout = {bursts.count, bursts.length};
    if (IsGlobal(dst)) {
        layout.srcPitch = WholeBlocks(bursts.length) + bursts.srcGap * kBlockBytes;
        layout.dstPitch = bursts.length + bursts.dstGap;
        return IssueCopy(kPaddedCopy, dst, src, layout, at);
    }
    Registers& registers = Core::Current().registers;
    if (padding.hasValue) {
        registers.padValue = padding.value;
        registers.padSource = PadSource::Copy;
    }
    // The register is too narrow for a 64-bit element, so what an earlier copy left there is of no use to one.
    const bool hasValue =
        padding.hasValue || registers.padSource == PadSource::SetPadValue ||
        (registers.padSource == PadSource::Copy && (ElementBytes(dst) < 8 || registers.padValue == 0));
    layout.left = padding.left * ElementBytes(dst);
    layout.right = padding.right * ElementBytes(dst);
    layout.filler = padding.left + padding.right == 0 ? Filler::FirstElement
                    : hasValue                        ? Filler::Value
                                                      : Filler::Arbitrary;
    layout.srcPitch = bursts.length + bursts.srcGap;
    layout.dstPitch = WholeBlocks(layout.left + layout.bytes + layout.right) + bursts.dstGap * kBlockBytes;
    IssueCopy(kPaddedCopy, dst, src, layout, at, hasValue ? registers.padValue : UINT64_MAX);
}

void SetPadBits(uint64_t bits)
{
    Registers& registers = Core::Current().registers;
    registers.padValue = bits;
    registers.padSource = PadSource::SetPadValue;
}

void CopySlices(const Operand& dst, const Operand& src, const AscendC::SliceInfo* dstSlices,
                const AscendC::SliceInfo* srcSlices, uint32_t rank, CallSite at)
{
    if (TouchesCube(dst, src)) {
        return RefuseMove("DataCopy of slices", dst, src, at);
    }
    if (!Holds({{"dimValue", rank, 1, kMaxSliceRank}}, at)) {
        return;
    }
    const uint64_t element = ElementBytes(dst);
    const Slicing to = {dstSlices, element};
    const Slicing from = {srcSlices, element};
    const Slicing& ub = IsGlobal(dst) ? from : to;
    uint64_t rows = 1;
    for (uint32_t axis = 0; axis < rank; ++axis) {
        const int64_t burstLen = srcSlices[axis].burstLen;
        const bool isStridedRow = axis == 0 && ub.slices[0].burstLen > 0 && ub.Pieces(0) > 1;
        if (!from.IsValid(axis, rank, at) || !to.IsValid(axis, rank, at) ||
            !Holds({{"dst's burstLen", dstSlices[axis].burstLen, burstLen, burstLen},
                    {"dst's number of slices", to.Pieces(axis), from.Pieces(axis), from.Pieces(axis)},
                    {"the stride in the UB", isStridedRow ? ub.slices[0].stride : 0, 0, UINT32_MAX,
                     static_cast<int64_t>(kBlockBytes / element)}},
                   at)) {
            return;
        }
        rows *= axis == 0 ? 1 : from.Pieces(axis);
    }
    for (uint64_t row = 0; row < rows; ++row) {
        CopyRows(dst, to.ByteOffset(row, rank), to.Step(0) * element, src, from.ByteOffset(row, rank),
                 from.Step(0) * element, from.Pieces(0), from.PieceElements(0) * element, at);
    }
}

void CopyNdToNz(const Operand& dst, const Operand& src, const NdToNz& params, CallSite at)
{
    if (TouchesCube(dst, src) || (IsLocal(src.address.space) && IsLocal(dst.address.space))) {
        return CopyCubeMatrices(dst, src, params, at);
    }
    if (!Holds({{"ndNum", params.ndNum, 0, 4095},
                {"nValue", params.nValue, 0, 16384},
                {"dValue", params.dValue, 0, 65535},
                {"srcNdMatrixStride", params.srcNdMatrixStride, 0, 65535},
                {"srcDValue", params.srcDValue, 1, 65535},
                {"dstNzC0Stride", params.dstNzC0Stride, 1, 16384},
                {"dstNzNStride", params.dstNzNStride, 1, 16384},
                {"dstNzMatrixStride", params.dstNzMatrixStride, params.ndNum > 1 ? 1 : 0, 65535}},
               at)) {
        return;
    }
    const uint64_t element = ElementBytes(dst);
    const uint64_t rowBytes = params.dValue * element;
    for (int64_t matrix = 0; matrix < params.ndNum; ++matrix) {
        for (uint64_t column = 0; column < rowBytes; column += kBlockBytes) {
            CopyRows(dst, matrix * params.dstNzMatrixStride * element + column * params.dstNzC0Stride,
                     params.dstNzNStride * kBlockBytes, src, matrix * params.srcNdMatrixStride * element + column,
                     params.srcDValue * element, params.nValue, std::min<uint64_t>(rowBytes - column, kBlockBytes), at);
        }
    }
}

void CopyNzToNd(const Operand& dst, const Operand& src, const AscendC::Nz2NdParamsFull& params, CallSite at)
{
    if (TouchesCube(dst, src)) {
        return RefuseMove("DataCopy from NZ to ND", dst, src, at);
    }
    const int64_t minMatrixStride = params.ndNum > 1 ? 1 : 0;
    if (!Holds({{"ndNum", params.ndNum, 0, 4095},
                {"nValue", params.nValue, 1, 8192},
                {"dValue", params.dValue, 1, 8192, kFractalSide},
                {"srcNdMatrixStride", params.srcNdMatrixStride, minMatrixStride, 512},
                {"srcNStride", params.srcNStride, 0, 4096},
                {"dstDStride", params.dstDStride, 1, 65535},
                {"dstNdMatrixStride", params.dstNdMatrixStride, minMatrixStride, 65535}},
               at)) {
        return;
    }
    const uint64_t element = ElementBytes(dst);
    const uint64_t stripBytes = kFractalSide * element;
    for (uint64_t matrix = 0; matrix < params.ndNum; ++matrix) {
        for (uint64_t strip = 0; strip < params.dValue / kFractalSide; ++strip) {
            CopyRows(dst, matrix * params.dstNdMatrixStride * element + strip * stripBytes, params.dstDStride * element,
                     src, (matrix * params.srcNdMatrixStride * kFractalSide + strip * params.srcNStride) * stripBytes,
                     stripBytes, params.nValue, stripBytes, at);
        }
    }
}

}  // namespace opsim
