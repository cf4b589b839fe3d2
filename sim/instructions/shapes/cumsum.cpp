// Running sums along one axis of a matrix.
#include "adv_api/cumsum.h"

#include <algorithm>

#include "instructions/scratch.h"
#include "instructions/shapes/extents.h"
#include "instructions/shapes/folds.h"
#include "opsim/shape_scratch.h"

namespace opsim {
namespace {

// The lines of a matrix along which CumSum runs. Offsets are in elements.
struct Scan {
    explicit Scan(const Instruction& in)
        : shape(*in.parameters.runningSum),
          elements(shape.rows * shape.columns),
          step(shape.config.isLastAxis ? 1 : shape.columns),
          length(shape.config.isLastAxis ? shape.columns : shape.rows)
    {
    }

    uint64_t PlaceInLine(uint64_t offset) const { return offset / step % length; }

    const RunningSum& shape;
    uint64_t elements;
    uint64_t step;
    uint64_t length;
};

uint64_t ScratchOfCumSum(const Instruction& in)
{
    const RunningSum& shape = *in.parameters.runningSum;
    return scratch::CumSum({uint64_t(shape.rows), uint64_t(shape.columns)}, ElementBytes(in.dst),
                           shape.config.isLastAxis)
        .least;
}

void DescribeCumSum(const Instruction& in, const Core& core, Footprint& footprint)
{
    const Scan scan(in);
    const uint32_t size = ElementBytes(in.dst);
    if (!RequireShapeInUb(footprint, core, scan.shape.rows, scan.shape.columns) ||
        !footprint.Require({"outter", scan.shape.rows, 1, INT32_MAX}) ||
        !footprint.Require({"inner", scan.shape.columns, 1, INT32_MAX, kBlockBytes / size})) {
        return;
    }
    TouchFirst(footprint, "srcTensor", in.src[0], AccessKind::Read, scan.elements * size);
    TouchScratch(in, core, footprint, ScratchOfCumSum(in));
    TouchFirst(footprint, "dstTensor", in.dst, AccessKind::Write, scan.elements * size);
    if (scan.shape.config.outputLastRow) {
        TouchFirst(footprint, "lastRowTensor", scan.shape.lastRow, AccessKind::Write, scan.shape.columns * size);
    }
    footprint.aftermath = kDefaultMaskState;
    footprint.cost = RoughCost(scan.elements * sizeof(float), scan.shape.config.isLastAxis ? 3 : 1, scan.length);
}

// Half is summed as float.
uint64_t ExecuteCumSum(const Instruction& in, Core& core)
{
    RequireScratch(in, core, ScratchOfCumSum(in));
    const Scan scan(in);
    const Folder folder(Fold::Sum, in.dst.dtype, core);
    const uint32_t size = ElementBytes(in.dst);
    std::vector<float> values(scan.elements);
    folder.Load(core.Ub(in.src[0]), values.data(), values.size());
    if (scan.shape.config.algorithm == AscendC::CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY) {
        // The upper half of each group takes the total of its lower half.
        for (uint64_t half = 1; half < scan.length; half *= 2) {
            for (uint64_t i = 0; i < values.size(); ++i) {
                if (const uint64_t place = scan.PlaceInLine(i); (place & half) != 0) {
                    values[i] += values[i - (place % half + 1) * scan.step];
                }
            }
        }
    } else {
        for (uint64_t i = 0; i < values.size(); ++i) {
            values[i] += scan.PlaceInLine(i) > 0 ? values[i - scan.step] : folder.Identity();
        }
    }
    for (uint64_t i = 0; i < values.size(); ++i) {
        folder.Store(core.Ub(in.dst, i * size), folder.Round(values[i]));
    }
    if (scan.shape.config.outputLastRow) {
        const uint64_t rowBytes = scan.shape.columns * size;
        std::copy_n(core.Ub(in.dst, scan.elements * size - rowBytes), rowBytes, core.Ub(scan.shape.lastRow));
    }
    return 0;
}

void FollowCumSum(const Instruction& in, const Core&, FlowSink& sink)
{
    const Scan scan(in);
    const uint32_t bits = BitsOf(in.dst.dtype);
    const uint64_t rowBits = scan.shape.columns * bits;
    const auto followRow = [&](BitPlace dst, uint64_t row) {
        for (uint64_t i = 0; i < (scan.shape.config.isLastAxis ? scan.length : row + 1); ++i) {
            if (scan.shape.config.isLastAxis) {
                sink.Mix({Space::Ub, dst.bit + i * bits}, bits, PlaceOf(in.src[0], row * rowBits), (i + 1) * bits);
            } else {
                sink.Map(dst, bits, PlaceOf(in.src[0], i * rowBits), bits, scan.shape.columns);
            }
        }
    };
    for (int64_t row = 0; row < scan.shape.rows; ++row) {
        followRow(PlaceOf(in.dst, row * rowBits), row);
    }
    if (scan.shape.config.outputLastRow) {
        followRow(PlaceOf(scan.shape.lastRow), scan.shape.rows - 1);
    }
}

}  // namespace

const Operation ops::kCumSum = {"CumSum", Unit::Vector, DescribeCumSum, ExecuteCumSum, FollowCumSum};

}  // namespace opsim
