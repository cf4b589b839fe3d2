// Reductions along one axis of a matrix whose rows are padded to whole blocks.
#include "adv_api/reduce.h"

#include <algorithm>

#include "instructions/shapes/extents.h"
#include "instructions/shapes/folds.h"

namespace opsim {
namespace {

const AxisReduction& ReductionOf(const Instruction& in) { return *in.parameters.axisReduction; }

template <int64_t kFewestColumns>
void DescribeAxis(const Instruction& in, const Core& core, Footprint& footprint)
{
    const AxisReduction& shape = ReductionOf(in);
    const uint32_t size = ElementBytes(in.dst);
    const uint64_t rowBytes = shape.columns * size;
    if (!RequireShapeInUb(footprint, core, shape.rows, shape.pitch) ||
        !footprint.Require({"the bytes of a padded row", shape.pitch * size, 0, INT32_MAX, kBlockBytes}) ||
        !footprint.Require({"the elements of a row", shape.columns, kFewestColumns, shape.pitch}) || shape.rows == 0 ||
        shape.columns == 0) {
        return;
    }
    TouchRows(footprint, "srcTensor", in.src[0], AccessKind::Read, shape.rows, shape.pitch * size, rowBytes);
    // A row within one repeat, or a lone row, is reduced by a single instruction.
    const bool oneStep = shape.alongRows ? rowBytes <= kRepeatBytes : shape.rows == 1;
    if (!oneStep && shape.reusesSource) {
        TouchRows(footprint, "srcTensor", in.src[0], AccessKind::Scratch, shape.rows, shape.pitch * size, rowBytes);
    } else if (!oneStep) {
        TouchSharedTmpBuffer(footprint, in.scratch);
    }
    TouchFirst(footprint, "dstTensor", in.dst, AccessKind::Write, shape.alongRows ? shape.rows * size : rowBytes);
    footprint.cost = shape.alongRows
                         ? RoughCost(shape.rows * (rowBytes + 7 * kRepeatBytes), 1, oneStep ? 1 : 2 * shape.rows)
                         : RoughCost(shape.rows * rowBytes, 1, 64 - __builtin_clzll(shape.rows));
}

template <Fold kFold, bool kAverages>
uint64_t ReduceAxis(const Instruction& in, Core& core)
{
    const AxisReduction& shape = ReductionOf(in);
    const Folder elements(kFold, in.dst.dtype, core);
    const Folder accumulator(kFold, shape.accumulator, core);
    const uint32_t size = ElementBytes(in.dst);
    std::vector<float> matrix(shape.rows * shape.columns);
    if (matrix.empty()) {
        return 0;
    }
    for (int64_t row = 0; row < shape.rows; ++row) {
        elements.Load(core.Ub(in.src[0], row * shape.pitch * size), &matrix[row * shape.columns], shape.columns);
    }
    std::vector<float> line(shape.alongRows ? shape.columns : shape.rows);
    for (size_t result = 0; result < matrix.size() / line.size(); ++result) {
        for (size_t i = 0; i < line.size(); ++i) {
            line[i] = matrix[shape.alongRows ? result * shape.columns + i : i * shape.columns + result];
        }
        const float value = accumulator.Tree(line.data(), line.size());
        elements.Store(core.Ub(in.dst, result * size), elements.Round(kAverages ? value / line.size() : value));
    }
    return 0;
}

void FollowAxis(const Instruction& in, const Core&, FlowSink& sink)
{
    const AxisReduction& shape = ReductionOf(in);
    const uint32_t bits = BitsOf(in.dst.dtype);
    for (int64_t row = 0; row < shape.rows; ++row) {
        const BitPlace source = PlaceOf(in.src[0], row * shape.pitch * bits);
        if (shape.alongRows) {
            sink.Mix(PlaceOf(in.dst, row * bits), bits, source, shape.columns * bits);
        } else {
            sink.Map(PlaceOf(in.dst), bits, source, bits, shape.columns);
        }
    }
}

template <Fold kFold, bool kAverages = false, int64_t kFewestColumns = 0>
constexpr Operation Reduction(const char* name)
{
    return {name, Unit::Vector, DescribeAxis<kFewestColumns>, ReduceAxis<kFold, kAverages>, FollowAxis};
}

void DescribeXorSum(const Instruction& in, const Core&, Footprint& footprint)
{
    const uint64_t bytes = in.lanes.low * sizeof(int16_t);
    if (bytes == 0) {
        return;
    }
    TouchFirst(footprint, "src0Tensor", in.src[0], AccessKind::Read, bytes);
    TouchFirst(footprint, "src1Tensor", in.src[1], AccessKind::Read, bytes);
    if (in.parameters.composite.reusesSource) {
        TouchFirst(footprint, "src0Tensor", in.src[0], AccessKind::Scratch, bytes);
        TouchFirst(footprint, "src1Tensor", in.src[1], AccessKind::Scratch, bytes);
    }
    TouchSharedTmpBuffer(footprint, in.scratch);
    TouchFirst(footprint, "dstTensor", in.dst, AccessKind::Write, sizeof(int16_t));
    footprint.cost = RoughCost(bytes, 20, 8);
}

uint64_t ExecuteXorSum(const Instruction& in, Core& core)
{
    int64_t sum = 0;
    for (uint64_t i = 0; i < in.lanes.low; ++i) {
        sum += core.Ub<int16_t>(in.src[0])[i] ^ core.Ub<int16_t>(in.src[1])[i];
    }
    if (in.lanes.low > 0) {
        *core.Ub<int16_t>(in.dst) = static_cast<int16_t>(std::clamp<int64_t>(sum, INT16_MIN, INT16_MAX));
    }
    return 0;
}

}  // namespace

namespace ops {

const Operation kReduceSumAxis = Reduction<Fold::Sum>("ReduceSum");
const Operation kReduceMaxAxis = Reduction<Fold::Max>("ReduceMax");
const Operation kReduceMinAxis = Reduction<Fold::Min>("ReduceMin");
const Operation kReduceProd = Reduction<Fold::Product>("ReduceProd");
const Operation kReduceMean = Reduction<Fold::Sum, true>("ReduceMean");
// Their inputs are 0 or 1.
const Operation kReduceAny = Reduction<Fold::Max>("ReduceAny");
const Operation kReduceAll = Reduction<Fold::Min>("ReduceAll");
// The manual forbids empty rows only for these two.
const Operation kSum = Reduction<Fold::Sum, false, 1>("Sum");
const Operation kMean = Reduction<Fold::Sum, true, 1>("Mean");
const Operation kReduceXorSum = {"ReduceXorSum", Unit::Vector, DescribeXorSum, ExecuteXorSum, nullptr};

}  // namespace ops
}  // namespace opsim
