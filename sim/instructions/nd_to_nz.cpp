// DataCopy from ND matrices in global memory to NZ ones in the L1.
#include <cstring>

#include "checks/ranges.h"
#include "core/sizes.h"
#include "instructions/copy_layout.h"
#include "instructions/cube_paths.h"

namespace opsim {
namespace {

// Each row is cut into blocks, and a strip has the same block of every row. Lengths and pitches are in bytes.
struct Reordering : ChipRecord {
    Reordering(const NdToNz& params, uint64_t element)
        : given(params),
          matrices(params.ndNum),
          rows(params.nValue),
          rowBytes(params.dValue * element),
          strips(WholeBlocks(rowBytes) / kBlockBytes),
          srcMatrixPitch(params.srcNdMatrixStride * element),
          srcRowPitch(params.srcDValue * element),
          dstMatrixPitch(params.dstNzMatrixStride * element),
          dstStripPitch(params.dstNzC0Stride * kBlockBytes),
          dstRowPitch(params.dstNzNStride * kBlockBytes)
    {
    }

    uint64_t Blocks() const { return matrices * rows * strips; }
    uint64_t From(uint64_t matrix, uint64_t row) const { return matrix * srcMatrixPitch + row * srcRowPitch; }
    uint64_t To(uint64_t matrix, uint64_t row, uint64_t strip) const
    {
        return matrix * dstMatrixPitch + row * dstRowPitch + strip * dstStripPitch;
    }
    uint64_t BytesIn(uint64_t strip) const { return Min(rowBytes - strip * kBlockBytes, kBlockBytes); }
    bool IsPlainlyApart() const
    {
        return (strips == 1 || dstStripPitch >= rows * dstRowPitch) &&
               (matrices == 1 || dstMatrixPitch > To(0, rows - 1, strips - 1));
    }

    template <typename Visit>
    void ForEachWritten(Visit visit) const
    {
        const uint64_t together = dstRowPitch == kBlockBytes ? rows : 1;
        for (uint64_t matrix = 0; matrix < matrices; ++matrix) {
            for (uint64_t strip = 0; strip < strips; ++strip) {
                for (uint64_t row = 0; row < rows; row += together) {
                    visit(To(matrix, row, strip), together * kBlockBytes);
                }
            }
        }
    }

    std::vector<Range> Overlaps() const
    {
        if (IsPlainlyApart()) {
            return {};
        }
        std::vector<Range> written;
        ForEachWritten([&](uint64_t offset, uint64_t bytes) { written.push_back({offset, offset + bytes}); });
        return OverlapsAmong(std::move(written));
    }

    const NdToNz& given;
    uint64_t matrices, rows, rowBytes, strips;
    uint64_t srcMatrixPitch, srcRowPitch, dstMatrixPitch, dstStripPitch, dstRowPitch;
};

const Reordering& ReorderingOf(const Instruction& copy)
{
    return *static_cast<const Reordering*>(copy.parameters.record);
}

void DescribeReordering(const Instruction& copy, const Core& core, Footprint& footprint)
{
    const Reordering& nz = ReorderingOf(copy);
    const NdToNz& params = nz.given;
    const int64_t matrixStrideUnit = params.ndNum > 1 ? kBlockBytes / ElementBytes(copy.dst) : 1;
    if (!footprint.Require({"ndNum", params.ndNum, 0, 4095}) ||
        !footprint.Require({"nValue", params.nValue, 0, 16384}) ||
        !footprint.Require({"dValue", params.dValue, 0, 65535}) || nz.Blocks() == 0 ||
        !footprint.Require({"srcNdMatrixStride", params.srcNdMatrixStride, 0, 65535}) ||
        !footprint.Require({"srcDValue", params.srcDValue, 1, 65535}) ||
        !footprint.Require({"dstNzC0Stride", params.dstNzC0Stride, 1, 16384}) ||
        !footprint.Require({"dstNzNStride", params.dstNzNStride, 1, 16384}) ||
        !footprint.Require({"dstNzMatrixStride", params.dstNzMatrixStride, 0, 65535, matrixStrideUnit})) {
        return;
    }
    const uint64_t reach = nz.To(nz.matrices - 1, nz.rows - 1, nz.strips - 1) + kBlockBytes;
    const uint64_t room = core.chip().cube.MemoryOf(Space::L1).bytes;
    if (reach > room) {
        return footprint.TouchFirst("dst", copy.dst, AccessKind::Write, reach);
    }
    if (!footprint.Require(
            {"the number of blocks", static_cast<int64_t>(nz.Blocks()), 0, static_cast<int64_t>(room / kBlockBytes)})) {
        return;
    }
    footprint.cost.repeats = nz.matrices * nz.rows;
    footprint.writesUndefined = !nz.Overlaps().empty();
    footprint.Begin("dst", copy.dst, AccessKind::Write);
    nz.ForEachWritten([&](uint64_t offset, uint64_t bytes) { footprint.Touch(offset, bytes); });
    footprint.Begin("src", copy.src[0], AccessKind::Read, 1);
    for (uint64_t matrix = 0; matrix < nz.matrices; ++matrix) {
        for (uint64_t row = 0; row < nz.rows; ++row) {
            footprint.Touch(nz.From(matrix, row), nz.rowBytes);
        }
    }
}

template <uint64_t kRows>
void CopyRowsTogether(const Reordering& nz, uint8_t* to, const uint8_t* from)
{
    const uint64_t bytes = nz.rowBytes / kBlockBytes * kBlockBytes;
    const uint64_t srcPitch = nz.srcRowPitch;
    const uint64_t dstPitch = nz.dstRowPitch;
    const uint64_t stripPitch = nz.dstStripPitch;
    for (uint64_t column = 0; column < bytes; column += kBlockBytes, to += stripPitch) {
#pragma GCC unroll 4
        for (uint64_t row = 0; row < kRows; ++row) {
            std::memcpy(to + row * dstPitch, from + row * srcPitch + column, kBlockBytes);
        }
    }
}

// Both pitches are often powers of two, so that all rows, or all strips, meet in one set of the host's cache. A few
// rows at a time fit there, and fill whole lines of each strip.
void CopyWholeBlocks(const Reordering& nz, uint8_t* to, const uint8_t* from)
{
    constexpr uint64_t kRowsAtOnce = 4;
    uint64_t row = 0;
    for (; row + kRowsAtOnce <= nz.rows; row += kRowsAtOnce) {
        CopyRowsTogether<kRowsAtOnce>(nz, to + row * nz.dstRowPitch, from + row * nz.srcRowPitch);
    }
    for (; row < nz.rows; ++row) {
        CopyRowsTogether<1>(nz, to + row * nz.dstRowPitch, from + row * nz.srcRowPitch);
    }
}

uint64_t ExecuteReordering(const Instruction& copy, Core& core)
{
    const Reordering& nz = ReorderingOf(copy);
    if (nz.Blocks() == 0) {
        return 0;
    }
    const Address& src = copy.src[0].address;
    const Region* region = RegionOf(core.launch(), src);
    const Range read = {src.value, src.value + nz.From(nz.matrices - 1, nz.rows - 1) + nz.rowBytes};
    const bool isWithinRegion = region != nullptr && Contains(ExtentOf(*region), read);
    for (uint64_t matrix = 0; matrix < nz.matrices; ++matrix) {
        if (isWithinRegion) {
            CopyWholeBlocks(nz, core.Local(copy.dst.address, nz.To(matrix, 0, 0)),
                            reinterpret_cast<const uint8_t*>(src.value) + nz.From(matrix, 0));
        }
        for (uint64_t strip = isWithinRegion ? nz.rowBytes / kBlockBytes : 0; strip < nz.strips; ++strip) {
            for (uint64_t row = 0; row < nz.rows; ++row) {
                uint8_t* block = core.Local(copy.dst.address, nz.To(matrix, row, strip));
                std::memset(block, 0, kBlockBytes);
                core.ReadGlobal(copy.src[0], nz.From(matrix, row) + strip * kBlockBytes, block, nz.BytesIn(strip));
            }
        }
    }
    return 0;
}

void FollowReordering(const Instruction& copy, const Core&, FlowSink& sink)
{
    const Reordering& nz = ReorderingOf(copy);
    std::vector<Range> undefined;
    for (uint64_t matrix = 0; matrix < nz.matrices; ++matrix) {
        for (uint64_t row = 0; row < nz.rows; ++row) {
            undefined.clear();
            sink.ListUndefined(PlaceOf(copy.src[0], nz.From(matrix, row) * 8), nz.rowBytes * 8, undefined);
            for (uint64_t strip = 0; strip < nz.strips && !undefined.empty(); ++strip) {
                sink.Map(PlaceOf(copy.dst, nz.To(matrix, row, strip) * 8), 1,
                         PlaceOf(copy.src[0], (nz.From(matrix, row) + strip * kBlockBytes) * 8), 1,
                         nz.BytesIn(strip) * 8);
            }
        }
    }
    UndefineAll(nz.Overlaps(), copy.dst, sink);
}

const Operation kReordering = {"DataCopy", Unit::Copy, &DescribeReordering, &ExecuteReordering, &FollowReordering};

}  // namespace

void IssueNdToNz(const Operand& dst, const Operand& src, const NdToNz& params, CallSite at)
{
    const Reordering nz(params, ElementBytes(dst));
    Issue({&kReordering, at, dst, {src}, {}, {}, 0, &nz});
}

}  // namespace opsim
