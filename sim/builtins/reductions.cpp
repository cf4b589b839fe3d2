// The helpers that reduce: ReduceAny, ReduceSumOp, ReduceMax and ReduceMin.
#include "aclnn_kernels/arithmetic.h"
#include "builtins/steps.h"

using namespace opsim::opdev;

namespace {

enum class Reduction { Any, Sum, Max, Min };

// A NaN wins. An integer sum wraps.
template <typename Wide>
void FoldRows(Reduction kind, op::DataType from, op::DataType to, int64_t rows, int64_t length, const Addresses& at)
{
    using Summand = std::conditional_t<std::is_integral_v<Wide>, uint64_t, double>;
    for (int64_t row = 0; row < rows; ++row) {
        Wide result = 0;
        for (int64_t i = 0; i < length; ++i) {
            Wide value;
            ConvertElements(at[0] + op::CalcShapeBytes(row * length + i, from), from, &value, DataTypeOf<Wide>(), 1);
            if (kind == Reduction::Sum) {
                result = static_cast<Summand>(result) + static_cast<Summand>(value);
            } else if (i == 0 || value != value || (kind == Reduction::Min ? value < result : value > result)) {
                result = value;
            }
        }
        ConvertElements(&result, DataTypeOf<Wide>(), at[1] + op::CalcShapeBytes(row, to), to, 1);
    }
}

const aclTensor* Reduce(const char* type, Reduction kind, const aclTensor* self, const aclIntArray* dim, bool keepDim,
                        bool noAxesMeanNone, aclOpExecutor* executor)
{
    CHECK_RET(IsUsable(type, self), nullptr);
    OPSIM_REQUIRE(dim != nullptr, return nullptr, "the list of axes given to %s is null", type);
    const op::Shape& shape = self->GetViewShape();
    uint64_t marks = 0;
    CHECK_RET(MarkAxes(type, dim, std::max<int64_t>(shape.GetDimNum(), 1), marks), nullptr);
    op::Shape result;
    op::ShapeVector order;  // the kept axes, then the reduced ones
    size_t kept = 0;
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        const bool reduced = (marks == 0 && !noAxesMeanNone) || (marks >> axis & 1);
        order.insert(reduced ? order.end() : order.begin() + kept++, axis);
        if (!reduced || keepDim) {
            result.AppendDim(reduced ? 1 : shape[axis]);
        }
    }
    const op::DataType from = kind == Reduction::Any ? ge::DT_BOOL : self->GetDataType();
    const op::DataType to = kind == Reduction::Sum && from == ge::DT_BOOL ? ge::DT_INT64 : from;
    const aclTensor* out = executor->AllocTensor(result, to);
    self = l0op::Contiguous(self, executor);
    const aclTensor* axes = executor->ConvertToTensor(dim, ge::DT_INT64);
    const Packaged packaged = AddPackaged(type, executor, {OP_INPUT(self, axes), OP_OUTPUT(out), OP_ATTR(keepDim)});
    if (packaged != Packaged::Absent) {
        return packaged == Packaged::Added ? out : nullptr;
    }
    const bool integral = op::IsIntegralType(from, true) && from != ge::DT_UINT64;
    OPSIM_REQUIRE(integral || op::CheckType(from, {ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT, ge::DT_DOUBLE}),
                  return nullptr, "the simulator's %s does not take %s", type, OPSIM_DTYPE_TEXT(self));
    OPSIM_REQUIRE(kind == Reduction::Any || kind == Reduction::Sum || !self->IsEmpty() || out->IsEmpty(),
                  return nullptr, "%s has no value along an empty axis of %s", type, OPSIM_SHAPE_TEXT(self));
    const aclTensor* rows = l0op::Transpose(l0op::Cast(self, from, executor),
                                            executor->AllocIntArray(order.data(), order.size()), executor);
    CHECK_RET(rows != nullptr, nullptr);
    AddWork(type, Step::Kind::Helper, {View(*rows)}, View(*out), executor,
            [=, count = out->Numel(), total = rows->Numel()](const Addresses& at) {
                (integral ? FoldRows<int64_t> : FoldRows<double>)(kind, from, to, count, total / count, at);
            });
    return out;
}

}  // namespace

namespace l0op {

const aclTensor* ReduceAny(const aclTensor* self, const aclIntArray* dim, bool keepDim, aclOpExecutor* executor)
{
    return Reduce("ReduceAny", Reduction::Any, self, dim, keepDim, false, executor);
}

const aclTensor* ReduceSumOp(const aclTensor* self, const aclIntArray* dim, bool keepDim, aclOpExecutor* executor)
{
    return Reduce("ReduceSum", Reduction::Sum, self, dim, keepDim, true, executor);
}

const aclTensor* ReduceMin(const aclTensor* self, const aclIntArray* dim, bool keepDim, aclOpExecutor* executor)
{
    return Reduce("ReduceMin", Reduction::Min, self, dim, keepDim, true, executor);
}

const aclTensor* ReduceMax(const aclTensor* self, const aclIntArray* dim, bool keepDim, bool noopWithEmptyDims,
                           aclOpExecutor* executor)
{
    return Reduce("ReduceMax", Reduction::Max, self, dim, keepDim, noopWithEmptyDims, executor);
}

}  // namespace l0op
