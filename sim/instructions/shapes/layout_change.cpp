// TransData and the high-level Transpose: each element goes from its place in one layout to that in another.
#include "adv_api/layout_change.h"

#include "instructions/scratch.h"
#include "instructions/shapes/extents.h"
#include "instructions/shapes/moves.h"

namespace opsim {
namespace {

// Refuses a stray shape before it is walked.
bool RequireExtents(Footprint& footprint, const Core& core, std::initializer_list<int64_t> extents)
{
    int64_t elements = 1;
    for (const int64_t extent : extents) {
        if (!footprint.Require({"each axis", extent, 1, core.ubBytes()}) ||
            !footprint.Require({"the size", elements *= extent, 1, core.ubBytes()})) {
            return false;
        }
    }
    return true;
}

// In elements, with the padding.
struct Extents {
    uint64_t src, dst, scratchBytes;
};

void TouchLayouts(const Instruction& in, const Core& core, Footprint& footprint, const Extents& extents)
{
    const uint32_t size = ElementBytes(in.dst);
    TouchFirst(footprint, "srcTensor", in.src[0], AccessKind::Read, extents.src * size);
    TouchScratch(in, core, footprint, extents.scratchBytes);
    TouchFirst(footprint, "dstTensor", in.dst, AccessKind::Write, extents.dst * size);
    footprint.overlap = Overlap::Disjoint;
    footprint.writesUndefined = true;
    footprint.cost = RoughCost(extents.dst * size, 8, 4);
}

void MoveElement(const Instruction& in, Moves& moves, uint64_t to, uint64_t from)
{
    const uint32_t size = ElementBytes(in.dst);
    moves.Copy(in.dst, to * size, in.src[0], from * size, size);
}

Extents ExtentsOfFormats(const Instruction& in)
{
    const FormatChange& change = *in.parameters.formatChange;
    const auto& [n, c, d, h, w] = change.plain;
    const uint64_t plain = n * c * d * InFractals(h * w);
    const uint64_t packed = (change.IsFractal() ? InFractals(n) : n) * InFractals(c) * d * h * w;
    return {change.Packs() ? plain : packed, change.Packs() ? packed : plain, change.Scratch().least};
}

void DescribeFormats(const Instruction& in, const Core& core, Footprint& footprint)
{
    const FormatChange& change = *in.parameters.formatChange;
    const auto& [n, c, d, h, w] = change.plain;
    if (!RequireExtents(footprint, core, {n, c, d, h, w})) {
        return;
    }
    static const char* const kAxes[2][FormatChange::kMaxAxes] = {{"N", "D", "C1", "H", "W", "C0"},
                                                                 {"D", "C1", "H", "W", "N1", "N0", "C0"}};
    for (uint32_t axis = 0; axis < change.PackedAxes(); ++axis) {
        const int64_t wanted = change.Wanted(axis);
        if (!footprint.Require({kAxes[change.IsFractal()][axis], change.packed[axis], wanted, wanted})) {
            return;
        }
    }
    TouchLayouts(in, core, footprint, ExtentsOfFormats(in));
}

// Packing fills the missing channels and images with the scalar, which is 0.
void PlanFormats(const Instruction& in, const Core&, Moves& moves)
{
    const FormatChange& change = *in.parameters.formatChange;
    const uint64_t images = change.plain[0], channels = change.plain[1], depth = change.plain[2];
    const uint64_t plane = change.plain[3] * change.plain[4];
    const bool fractal = change.IsFractal();
    const uint64_t paddedImages = fractal ? InFractals(images) : images;
    for (uint64_t n = 0; n < paddedImages; ++n) {
        for (uint64_t c = 0; c < InFractals(channels); ++c) {
            for (uint64_t i = 0; i < depth * plane; ++i) {
                const uint64_t d = i / plane, hw = i % plane;
                const uint64_t pixel =
                    (((fractal ? 0 : n * depth) + d) * Fractals(channels) + c / kFractal) * plane + hw;
                const uint64_t packed = (fractal ? pixel * paddedImages + n : pixel) * kFractal + c % kFractal;
                const uint64_t plain = ((n * channels + c) * depth + d) * InFractals(plane) + hw;
                if (n < images && c < channels) {
                    MoveElement(in, moves, change.Packs() ? packed : plain, change.Packs() ? plain : packed);
                } else if (change.Packs()) {
                    moves.PutScalar(in.dst, packed * ElementBytes(in.dst), ElementBytes(in.dst));
                }
            }
        }
    }
}

// The places of an element of [B, N, S, H/N] within its batch. S, H/N and H are padded to whole fractals, N is not.
struct Heads {
    explicit Heads(const Instruction& in)
        : scene(in.parameters.heads->scene),
          batches(in.parameters.heads->tiling.shapeB),
          count(in.parameters.heads->tiling.shapeN),
          rows(InFractals(in.parameters.heads->tiling.shapeS)),
          width(in.parameters.heads->tiling.shapeHN)
    {
    }

    bool Splits() const { return scene == 3 || scene == 4; }
    bool Merges() const { return scene == 5 || scene == 6; }
    uint64_t BatchElements(bool merged) const
    {
        return rows * (merged ? InFractals(count * width) : count * InFractals(width));
    }

    static uint64_t InNz(uint64_t height, uint64_t row, uint64_t column)
    {
        return (column / kFractal * height + row) * kFractal + column % kFractal;
    }

    uint64_t From(uint64_t n, uint64_t s, uint64_t d) const
    {
        return InNz(rows, s, n * (Splits() ? width : InFractals(width)) + d);
    }

    uint64_t To(uint64_t n, uint64_t s, uint64_t d) const
    {
        const uint64_t padded = InFractals(width);
        switch (scene) {
            case 1: return (s * count + n) * padded + d;
            case 2: return s * count * padded + InNz(count, n, d);
            case 3: return InNz(rows, s, n * padded + d);
            case 4: return (n * rows + s) * padded + d;
            case 5: return s * InFractals(count * width) + n * width + d;
            case 6: return InNz(rows, s, n * width + d);
            default: return d * rows + s;
        }
    }

    uint32_t scene;
    uint64_t batches, count, rows, width;
};

Extents ExtentsOfHeads(const Instruction& in)
{
    const Heads heads(in);
    return {heads.batches * heads.BatchElements(heads.Splits()), heads.batches * heads.BatchElements(heads.Merges()),
            TransposeScratch(heads.scene, heads.rows, ElementBytes(in.dst)).least};
}

void DescribeHeads(const Instruction& in, const Core& core, Footprint& footprint)
{
    const auto& [scene, tiling] = *in.parameters.heads;
    const int64_t unit = scene == kLastTransposeScene ? kFractal : 1;
    if (footprint.Require({"transposeType", scene, 1, kLastTransposeScene}) &&
        footprint.Require(
            {"the tiling's scene", TilingSceneOf(tiling.scene), TilingSceneOf(scene), TilingSceneOf(scene)}) &&
        footprint.Require({"the tiling's typeSize", tiling.typeSize, ElementBytes(in.dst), ElementBytes(in.dst)}) &&
        RequireExtents(footprint, core, {tiling.shapeB, tiling.shapeN, tiling.shapeS, tiling.shapeHN}) &&
        footprint.Require({"the height", tiling.shapeS, 1, INT32_MAX, unit}) &&
        footprint.Require({"the width", tiling.shapeHN, 1, INT32_MAX, unit})) {
        TouchLayouts(in, core, footprint, ExtentsOfHeads(in));
    }
}

void PlanHeads(const Instruction& in, const Core&, Moves& moves)
{
    const Heads heads(in);
    const uint64_t columns = heads.Splits() || heads.Merges() ? heads.width : InFractals(heads.width);
    const uint64_t srcBatch = heads.BatchElements(heads.Splits()), dstBatch = heads.BatchElements(heads.Merges());
    for (uint64_t head = 0; head < heads.batches * heads.count; ++head) {
        const uint64_t b = head / heads.count, n = head % heads.count;
        for (uint64_t s = 0; s < heads.rows; ++s) {
            for (uint64_t d = 0; d < columns; ++d) {
                const uint64_t from = heads.scene == kLastTransposeScene ? s * columns + d : heads.From(n, s, d);
                MoveElement(in, moves, b * dstBatch + heads.To(n, s, d), b * srcBatch + from);
            }
        }
    }
}

template <Planner kPlan, Extents (*kExtents)(const Instruction&)>
uint64_t ExecuteLayoutChange(const Instruction& in, Core& core)
{
    RequireScratch(in, core, kExtents(in).scratchBytes);
    return PerformMoves(kPlan, in, core);
}

// The padding of the result that no move reaches is arbitrary.
template <Planner kPlan, Extents (*kExtents)(const Instruction&)>
void FollowLayoutChange(const Instruction& in, const Core& core, FlowSink& sink)
{
    Moves moves;
    kPlan(in, core, moves);
    std::sort(moves.list.begin(), moves.list.end(), [](const auto& a, const auto& b) { return a.to < b.to; });
    moves.PutScalar(in.dst, kExtents(in).dst * ElementBytes(in.dst), 0);
    uint64_t reached = in.dst.address.value;
    for (const Moves::Move& move : moves.list) {
        if (move.to > reached) {
            sink.Undefine({Space::Ub, reached * 8}, (move.to - reached) * 8);
        }
        reached = move.to + move.bytes;
    }
    FollowMoves(kPlan, in, core, sink);
}

}  // namespace

namespace ops {

const Operation kTransData = {"TransData", Unit::Vector, DescribeFormats,
                              ExecuteLayoutChange<PlanFormats, ExtentsOfFormats>,
                              FollowLayoutChange<PlanFormats, ExtentsOfFormats>};
const Operation kConfusionTranspose = {"ConfusionTranspose", Unit::Vector, DescribeHeads,
                                       ExecuteLayoutChange<PlanHeads, ExtentsOfHeads>,
                                       FollowLayoutChange<PlanHeads, ExtentsOfHeads>};

}  // namespace ops
}  // namespace opsim
