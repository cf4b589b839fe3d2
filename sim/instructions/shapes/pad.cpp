// Rewriting the rows of a matrix: Pad, UnPad, and Select by a mask of whole elements.
#include "adv_api/pad.h"
#include "adv_api/select.h"

#include <algorithm>

#include "instructions/scratch.h"
#include "instructions/shapes/extents.h"
#include "instructions/shapes/moves.h"
#include "opsim/shape_scratch.h"

namespace opsim {
namespace {

// In elements. Each row of dst is `left` scalars, `kept` elements, `right` scalars, and `rest` elements more.
struct Padding {
    explicit Padding(const Instruction& in)
        : size(ElementBytes(in.dst)),
          rows(in.parameters.padding.rows),
          srcPitch(in.parameters.padding.width),
          dstPitch(WholeBlocks(srcPitch * size) / size),
          left(in.parameters.padding.left),
          kept(srcPitch == dstPitch ? in.parameters.padding.validWidth : srcPitch),
          right(in.parameters.padding.right),
          rest(srcPitch == dstPitch ? srcPitch - kept - right : 0)
    {
    }

    // Rows of whole blocks are padded where they lie.
    uint64_t LeastScratch() const { return srcPitch == dstPitch || rows == 0 ? 0 : scratch::Pad({}).least; }

    uint32_t size;
    int64_t rows, srcPitch, dstPitch, left, kept, right, rest;
};

void DescribePad(const Instruction& in, const Core& core, Footprint& footprint)
{
    const Padding pad(in);
    if (!Require16Or32Bits(footprint, in.dst) || !RequireShapeInUb(footprint, core, pad.rows, pad.srcPitch) ||
        !footprint.Require({"leftPad", pad.left, 0, pad.dstPitch - pad.srcPitch}) ||
        !footprint.Require({"the padded width", pad.left + pad.kept + pad.right, 0, pad.dstPitch}) ||
        !footprint.Require({"the bytes of srcTensor", pad.rows * pad.srcPitch * pad.size, 0, INT32_MAX, kBlockBytes})) {
        return;
    }
    TouchFirst(footprint, "srcTensor", in.src[0], AccessKind::Read, pad.rows * pad.srcPitch * pad.size);
    TouchScratch(in, core, footprint, pad.LeastScratch());
    TouchRows(footprint, "dstTensor", in.dst, AccessKind::Write, pad.rows, pad.dstPitch * pad.size,
              (pad.left + pad.kept + pad.right + pad.rest) * pad.size);
    footprint.cost = RoughCost(pad.rows * pad.dstPitch * pad.size, 4, 4);
}

void PlanPad(const Instruction& in, const Core&, Moves& moves)
{
    const Padding pad(in);
    for (int64_t row = 0; row < pad.rows; ++row) {
        for (int64_t column = 0; column < pad.left + pad.kept + pad.right + pad.rest; ++column) {
            const int64_t to = (row * pad.dstPitch + column) * pad.size;
            const int64_t from = column - pad.left;
            if (from < 0 || (from >= pad.kept && from < pad.kept + pad.right)) {
                moves.PutScalar(in.dst, to, pad.size);
            } else {
                moves.Copy(in.dst, to, in.src[0], (row * pad.srcPitch + from) * pad.size, pad.size);
            }
        }
    }
}

uint64_t ExecutePad(const Instruction& in, Core& core)
{
    RequireScratch(in, core, Padding(in).LeastScratch());
    return Perform<PlanPad>(in, core);
}

void DescribeUnPad(const Instruction& in, const Core& core, Footprint& footprint)
{
    const uint32_t size = ElementBytes(in.dst);
    const int64_t rows = in.parameters.padding.rows;
    const int64_t width = in.parameters.padding.width;
    if (Require16Or32Bits(footprint, in.dst) && RequireShapeInUb(footprint, core, rows, width) &&
        footprint.Require({"srcWidth", width, 1, INT32_MAX, kBlockBytes / size}) &&
        footprint.Require({"rightPad", in.parameters.padding.right, 1, kBlockBytes / size - 1})) {
        TouchFirst(footprint, "srcTensor", in.src[0], AccessKind::Read, rows * width * size);
        TouchFirst(footprint, "dstTensor", in.dst, AccessKind::Write,
                   rows * (width - in.parameters.padding.right) * size);
        footprint.cost = RoughCost(rows * width * size, 2, 1);
        footprint.aftermath = kDefaultMaskState;
    }
}

void PlanUnPad(const Instruction& in, const Core&, Moves& moves)
{
    const uint64_t pitch = uint64_t{in.parameters.padding.width} * ElementBytes(in.dst);
    const uint64_t kept = pitch - in.parameters.padding.right * ElementBytes(in.dst);
    for (int64_t row = 0; row < in.parameters.padding.rows; ++row) {
        moves.Copy(in.dst, row * kept, in.src[0], row * pitch, kept);
    }
}

const ByteMaskSelection& SelectionOf(const Instruction& in) { return *in.parameters.byteMask; }

uint64_t ScratchOfSelect(const Instruction& in)
{
    const auto& [rows, columns, maskColumns] = SelectionOf(in).shape;
    return rows == 0 || columns == 0
               ? 0
               : scratch::Select({rows, columns}, maskColumns, ElementBytes(in.src[1]), SelectionOf(in).reusesMask)
                     .least;
}

void DescribeSelect(const Instruction& in, const Core& core, Footprint& footprint)
{
    const auto& [rows, columns, maskColumns] = SelectionOf(in).shape;
    const uint32_t size = ElementBytes(in.dst);
    const uint32_t maskSize = ElementBytes(in.src[1]);
    if (!RequireShapeInUb(footprint, core, rows, maskColumns) ||
        !footprint.Require({"srcLastAxis", columns, 0, maskColumns, kBlockBytes / size}) ||
        !footprint.Require({"maskLastAxis", maskColumns, 0, INT32_MAX, std::max(16U, kBlockBytes / maskSize)})) {
        return;
    }
    const uint64_t bytes = uint64_t{rows} * columns * size;
    TouchFirst(footprint, "the source tensor", in.src[0], AccessKind::Read, bytes);
    TouchRows(footprint, "mask", in.src[1], AccessKind::Read, rows, maskColumns * maskSize, columns * maskSize);
    if (SelectionOf(in).reusesMask && columns != maskColumns) {
        TouchFirst(footprint, "mask", in.src[1], AccessKind::Scratch, uint64_t{rows} * columns * maskSize);
    }
    TouchScratch(in, core, footprint, ScratchOfSelect(in));
    TouchFirst(footprint, "dst", in.dst, AccessKind::Write, bytes);
    footprint.cost = RoughCost(bytes, 3, 4);
    footprint.aftermath = kDefaultMaskState;
}

void PlanSelect(const Instruction& in, const Core& core, Moves& moves)
{
    const auto& [rows, columns, maskColumns] = SelectionOf(in).shape;
    const uint32_t size = ElementBytes(in.dst);
    const uint32_t maskSize = ElementBytes(in.src[1]);
    for (uint64_t i = 0; i < uint64_t{rows} * columns; ++i) {
        const uint8_t* mask = core.Ub(in.src[1], (i / columns * maskColumns + i % columns) * maskSize);
        if (std::any_of(mask, mask + maskSize, [](uint8_t byte) { return byte != 0; }) ==
            SelectionOf(in).scalarIsFirst) {
            moves.Copy(in.dst, i * size, in.src[0], i * size, size);
        } else {
            moves.PutScalar(in.dst, i * size, size);
        }
    }
}

uint64_t ExecuteSelectByBytes(const Instruction& in, Core& core)
{
    RequireScratch(in, core, ScratchOfSelect(in));
    return Perform<PlanSelect>(in, core);
}

void FollowSelect(const Instruction& in, const Core& core, FlowSink& sink)
{
    FollowMoves(PlanSelect, in, core, sink);
    const auto& [rows, columns, maskColumns] = SelectionOf(in).shape;
    const uint32_t bits = BitsOf(in.dst.dtype);
    const uint32_t maskBits = BitsOf(in.src[1].dtype);
    for (uint64_t row = 0; row < rows; ++row) {
        sink.Map(PlaceOf(in.dst, row * columns * bits), bits, PlaceOf(in.src[1], row * maskColumns * maskBits),
                 maskBits, columns);
    }
}

}  // namespace

namespace ops {

const Operation kPad = {"Pad", Unit::Vector, DescribePad, ExecutePad, Follow<PlanPad>};
const Operation kUnPad = Mover<PlanUnPad>("UnPad", DescribeUnPad);
const Operation kSelectWithBytesMask = {"SelectWithBytesMask", Unit::Vector, DescribeSelect, ExecuteSelectByBytes,
                                        FollowSelect};

}  // namespace ops
}  // namespace opsim
