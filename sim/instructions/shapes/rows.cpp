// High-level calls that apply a formula to each row of a matrix. The formulas are in their headers.
#include "adv_api/rows.h"

#include <algorithm>
#include <cstring>

#include "core/raw_accesses.h"
#include "instructions/elements.h"
#include "instructions/scratch.h"
#include "instructions/shapes/extents.h"

namespace opsim {
namespace {

const RowCall& RowCallOf(const Instruction& in) { return *in.parameters.rows; }

uint64_t LeastScratch(const RowCall& call) { return call.rows == 0 ? 0 : call.leastScratch; }

uint64_t RunOf(const Rows& rows) { return rows.run != 0 ? std::min(rows.run, rows.columns) : rows.columns; }

uint64_t BitOf(const Rows& rows, uint64_t row, uint64_t column)
{
    const uint64_t steps = row / rows.rowsPerStep;
    const uint64_t start = (rows.period != 0 ? steps % rows.period : steps) * rows.step;
    return (start + column / RunOf(rows) * rows.runStep + column % RunOf(rows)) * BitsOf(rows.operand.dtype);
}

// Up to the end of the last value.
uint64_t BytesOf(const Rows& rows, uint64_t count)
{
    if (rows.columns == 0 || count == 0) {
        return 0;
    }
    const uint64_t lastRow = (rows.period != 0 ? std::min<uint64_t>(count, rows.period) : count) - 1;
    return DivideUp(BitOf(rows, lastRow, rows.columns - 1) + rows.copies * BitsOf(rows.operand.dtype), 8);
}

// Calls visit(first column, length, bit) for each run within the first `columns` of a row.
template <typename Visit>
void EachRun(const Rows& rows, uint64_t row, uint64_t columns, const Visit& visit)
{
    for (uint64_t first = 0; first < columns; first += RunOf(rows)) {
        visit(first, std::min(RunOf(rows), columns - first), BitOf(rows, row, first));
    }
}

// The manual calls what lies between the values of a result arbitrary.
bool HasGaps(const Rows& result, uint64_t count)
{
    return BytesOf(result, count) > count * result.columns * result.copies * ElementBytes(result.operand);
}

void DescribeRows(const Instruction& in, const Core& core, Footprint& footprint)
{
    footprint.aftermath = kDefaultMaskState;
    const RowCall& call = RowCallOf(in);
    for (const RowCall::Bound& bound : call.bounds) {
        if (!footprint.Require({bound.name, bound.value, bound.least, bound.most, bound.multipleOf})) {
            return;
        }
    }
    const uint64_t columns = call.sources[0].columns;
    if (!footprint.Require({"the number of rows", call.rows, 0, core.ubBytes()}) ||
        !footprint.Require({"the number of columns", static_cast<int64_t>(columns), 0, 2 * core.ubBytes()})) {
        return;
    }
    for (const Rows& source : call.sources) {
        // Accesses of one name may overlap.
        const char* role = source.role;
        for (const Rows& result : call.results) {
            if (call.inPlace && result.columns != 0 && result.operand.address.value == source.operand.address.value) {
                role = result.role;
            }
        }
        TouchFirst(footprint, role, source.operand, AccessKind::Read, BytesOf(source, call.rows));
        if (call.spoilsFirstSource && &source == call.sources && role == source.role) {
            TouchFirst(footprint, role, source.operand, AccessKind::Scratch, BytesOf(source, call.rows));
        }
    }
    TouchScratch(in, core, footprint, LeastScratch(call));
    for (const Rows& result : call.results) {
        TouchFirst(footprint, result.role, result.operand, AccessKind::Write, BytesOf(result, call.rows));
        footprint.writesUndefined |= HasGaps(result, call.rows);
    }
    footprint.overlap = Overlap::Disjoint;
    footprint.cost = RoughCost(call.rows * columns * sizeof(float), call.passes, 2 * call.passes);
}

// All is read before anything is written, for the calls that work in place.
uint64_t ExecuteRows(const Instruction& in, Core& core)
{
    const RowCall& call = RowCallOf(in);
    RequireScratch(in, core, LeastScratch(call));
    RawAccesses& raw = RawAccesses::OnThisThread();
    size_t perRow = 0;
    size_t loaded = 0;
    for (int i = 0; i < RowCall::kOperands; ++i) {
        perRow += call.results[i].columns;
        loaded += call.sources[i].columns;
    }
    std::vector<float> values(loaded + call.rows * perRow);
    float* computed = values.data() + loaded;
    for (uint64_t row = 0; row < call.rows; ++row) {
        float* results[RowCall::kOperands];
        float* sources[RowCall::kOperands];
        float* unused = values.data();
        for (int i = 0; i < RowCall::kOperands; ++i) {
            const Rows& source = call.sources[i];
            sources[i] = source.columns != 0 ? unused : nullptr;
            results[i] = call.results[i].columns != 0 ? computed : nullptr;
            unused += source.columns;
            computed += call.results[i].columns;
            EachRun(source, row, source.columns, [&](uint64_t first, uint64_t length, uint64_t bit) {
                LoadFloats(source.operand.dtype, core.Ub(source.operand, bit / 8), sources[i] + first, length);
            });
        }
        raw.suspended = true;
        call.formula->Apply(results, sources);
        raw.suspended = false;
    }
    computed = values.data() + loaded;
    for (uint64_t row = 0; row < call.rows; ++row) {
        for (const Rows& result : call.results) {
            const uint32_t size = ElementBytes(result.operand);
            EachRun(result, row, result.columns, [&](uint64_t first, uint64_t length, uint64_t bit) {
                uint8_t* to = core.Ub(result.operand, bit / 8);
                if (result.operand.dtype == DType::Float) {
                    std::memcpy(to, computed + first, length * size);
                } else {
                    StoreFloats(result.operand.dtype, computed + first, to, length, core.registers);
                }
                for (uint32_t copy = 1; copy < result.copies; ++copy) {
                    std::memcpy(to + copy * size, to, size);
                }
            });
            computed += result.columns;
        }
    }
    return 0;
}

void FollowRow(const Rows& result, const Rows& source, uint64_t row, FlowSink& sink)
{
    const uint32_t toBits = BitsOf(result.operand.dtype) * result.copies;
    const uint32_t fromBits = BitsOf(source.operand.dtype);
    const bool columnwise = source.columns == result.columns;
    const uint64_t mixed = columnwise || source.reduced != 0 ? source.reduced : source.columns;
    EachRun(result, row, result.columns, [&](uint64_t first, uint64_t length, uint64_t to) {
        EachRun(source, row, mixed, [&](uint64_t, uint64_t count, uint64_t from) {
            sink.Mix(PlaceOf(result.operand, to), length * toBits, PlaceOf(source.operand, from), count * fromBits);
        });
        const uint64_t together = RunOf(source) == RunOf(result) ? length : 1;
        for (uint64_t i = 0; columnwise && i < length; i += together) {
            sink.Map(PlaceOf(result.operand, to + i * toBits), toBits,
                     PlaceOf(source.operand, BitOf(source, row, first + i)), fromBits, together);
        }
    });
}

void FollowRows(const Instruction& in, const Core&, FlowSink& sink)
{
    const RowCall& call = RowCallOf(in);
    for (const Rows& result : call.results) {
        uint64_t end = 0;
        const bool hasGaps = HasGaps(result, call.rows);
        for (uint64_t row = 0; row < call.rows; ++row) {
            for (const Rows& source : call.sources) {
                FollowRow(result, source, row, sink);
            }
            EachRun(result, row, hasGaps ? result.columns : 0, [&](uint64_t, uint64_t length, uint64_t bit) {
                if (bit > end) {
                    sink.Undefine(PlaceOf(result.operand, end), bit - end);
                }
                end = bit + length * BitsOf(result.operand.dtype);
            });
        }
    }
}

}  // namespace

namespace ops {

#define OPSIM_ROW_BY_ROW(name) \
    extern const Operation k##name = {#name, Unit::Vector, DescribeRows, ExecuteRows, FollowRows};
OPSIM_ROW_BY_ROW(SoftMax)
OPSIM_ROW_BY_ROW(SimpleSoftMax)
OPSIM_ROW_BY_ROW(LogSoftMax)
OPSIM_ROW_BY_ROW(SoftmaxFlash)
OPSIM_ROW_BY_ROW(SoftmaxFlashV2)
OPSIM_ROW_BY_ROW(SoftmaxFlashV3)
OPSIM_ROW_BY_ROW(SoftmaxGrad)
OPSIM_ROW_BY_ROW(SoftmaxGradFront)
OPSIM_ROW_BY_ROW(LayerNorm)
OPSIM_ROW_BY_ROW(Normalize)
OPSIM_ROW_BY_ROW(RmsNorm)
OPSIM_ROW_BY_ROW(DeepNorm)
OPSIM_ROW_BY_ROW(GroupNorm)
OPSIM_ROW_BY_ROW(BatchNorm)
OPSIM_ROW_BY_ROW(LayerNormGrad)
OPSIM_ROW_BY_ROW(LayerNormGradBeta)
OPSIM_ROW_BY_ROW(WelfordUpdate)
OPSIM_ROW_BY_ROW(WelfordFinalize)
OPSIM_ROW_BY_ROW(AscendQuant)
OPSIM_ROW_BY_ROW(AscendDequant)
OPSIM_ROW_BY_ROW(AscendAntiQuant)
OPSIM_ROW_BY_ROW(TopK)
OPSIM_ROW_BY_ROW(DropOut)

}  // namespace ops
}  // namespace opsim
