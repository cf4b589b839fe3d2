// The helpers that compute: Add, Sub, Mul, RealDiv, LogicalAnd, LogicalOr and ReduceAny.
#include "aclnn_kernels/arithmetic.h"

#include "builtins/steps.h"

using namespace opsim::opdev;

namespace {

// Computes in the widest type of the dtype's kind. Rounding twice is harmless from a type more than twice as wide.
template <typename Wide, typename Function>
void Combine(op::DataType dtype, int64_t count, const Addresses& at, Function function)
{
    constexpr int64_t kChunk = 512;
    Wide operands[2][kChunk];
    for (int64_t done = 0; done < count; done += kChunk) {
        const int64_t length = std::min(kChunk, count - done);
        const int64_t skipped = op::CalcShapeBytes(done, dtype);
        for (int side : {0, 1}) {
            ConvertElements(at[side] + skipped, dtype, operands[side], DataTypeOf<Wide>(), length);
        }
        std::transform(operands[0], operands[0] + length, operands[1], operands[0], function);
        ConvertElements(operands[0], DataTypeOf<Wide>(), at[2] + skipped, dtype, length);
    }
}

// A null function is a kind of dtype that the operator does not take.
struct Binary {
    const char* type;
    uint64_t (*integral)(uint64_t, uint64_t);
    double (*floating)(double, double);
};

const aclTensor* Apply(const Binary& binary, const aclTensor* self, const aclTensor* other, aclOpExecutor* executor)
{
    CHECK_RET(IsUsable(binary.type, self) && IsUsable(binary.type, other), nullptr);
    op::Shape shape;
    OP_CHECK_BROADCAST_AND_INFER_SHAPE(self, other, shape, return nullptr);
    const op::DataType dtype = op::PromoteType(self->GetDataType(), other->GetDataType());
    const aclTensor* out = executor->AllocTensor(shape, dtype);
    self = l0op::Contiguous(self, executor);
    other = l0op::Contiguous(other, executor);
    const Packaged packaged = AddPackaged(binary.type, executor, {OP_INPUT(self, other), OP_OUTPUT(out)});
    if (packaged != Packaged::Absent) {
        return packaged == Packaged::Added ? out : nullptr;
    }
    const bool integral = binary.integral && (binary.floating ? op::IsIntegralType(dtype, true) : dtype == ge::DT_BOOL);
    const bool floating =
        binary.floating && op::CheckType(dtype, {ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT, ge::DT_DOUBLE});
    OPSIM_REQUIRE(integral || floating, return nullptr, "the simulator's %s does not take %s with %s", binary.type,
                  OPSIM_DTYPE_TEXT(self), OPSIM_DTYPE_TEXT(other));
    std::vector<View> operands;
    for (const aclTensor* operand : {self, other}) {
        operand = l0op::Cast(operand, dtype, executor);
        if (operand && operand->GetViewShape() != shape) {
            operand = l0op::BroadcastTo(operand, executor->AllocIntArray(&shape[0], shape.GetDimNum()), executor);
        }
        CHECK_RET(operand != nullptr, nullptr);
        operands.emplace_back(*operand);
    }
    AddWork(binary.type, Step::Kind::Helper, operands, View(*out), executor,
            [binary, integral, dtype, count = out->Numel()](const Addresses& at) {
                integral ? Combine<uint64_t>(dtype, count, at, binary.integral)
                         : Combine<double>(dtype, count, at, binary.floating);
            });
    return out;
}

template <typename Function, typename T>
T Compute(T left, T right)
{
    return Function()(left, right);
}

template <typename Function>
constexpr Binary Arithmetic(const char* type)
{
    return {type, Compute<Function, uint64_t>, Compute<Function, double>};
}

}  // namespace

namespace l0op {

#define OPSIM_BINARY_HELPER(Name, ...)                                                            \
    const aclTensor* Name(const aclTensor* self, const aclTensor* other, aclOpExecutor* executor) \
    {                                                                                             \
        return Apply(__VA_ARGS__, self, other, executor);                                         \
    }
OPSIM_BINARY_HELPER(Add, Arithmetic<std::plus<>>("Add"))
OPSIM_BINARY_HELPER(Sub, Arithmetic<std::minus<>>("Sub"))
OPSIM_BINARY_HELPER(Mul, Arithmetic<std::multiplies<>>("Mul"))
OPSIM_BINARY_HELPER(RealDiv, {"RealDiv", nullptr, Compute<std::divides<>, double>})
OPSIM_BINARY_HELPER(LogicalAnd, {"LogicalAnd", Compute<std::logical_and<>, uint64_t>, nullptr})
OPSIM_BINARY_HELPER(LogicalOr, {"LogicalOr", Compute<std::logical_or<>, uint64_t>, nullptr})

const aclTensor* ReduceAny(const aclTensor* self, const aclIntArray* dim, bool keepDim, aclOpExecutor* executor)
{
    CHECK_RET(IsUsable("ReduceAny", self) && !IsNullptr(dim, "the list of axes given to ReduceAny"), nullptr);
    const op::Shape& shape = self->GetViewShape();
    uint64_t marks = 0;
    CHECK_RET(MarkAxes("ReduceAny", dim, std::max<int64_t>(shape.GetDimNum(), 1), marks), nullptr);
    op::Shape result;
    op::ShapeVector order;  // the kept axes, then the reduced ones
    size_t kept = 0;
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        const bool reduced = marks == 0 || (marks >> axis & 1);
        order.insert(reduced ? order.end() : order.begin() + kept++, axis);
        if (!reduced || keepDim) {
            result.AppendDim(reduced ? 1 : shape[axis]);
        }
    }
    const aclTensor* out = executor->AllocTensor(result, ge::DT_BOOL);
    self = Contiguous(self, executor);
    const Packaged packaged =
        AddPackaged("ReduceAny", executor,
                    {OP_INPUT(self, executor->ConvertToTensor(dim, ge::DT_INT64)), OP_OUTPUT(out), OP_ATTR(keepDim)});
    if (packaged != Packaged::Absent) {
        return packaged == Packaged::Added ? out : nullptr;
    }
    const aclTensor* rows =
        Transpose(Cast(self, ge::DT_BOOL, executor), executor->AllocIntArray(order.data(), order.size()), executor);
    CHECK_RET(rows != nullptr, nullptr);
    AddWork("ReduceAny", Step::Kind::Helper, {View(*rows)}, View(*out), executor,
            [count = out->Numel(), total = rows->Numel()](const Addresses& at) {
                const int64_t length = total / count;
                for (int64_t row = 0; row < count; ++row) {
                    at[1][row] = std::count(at[0] + row * length, at[0] + (row + 1) * length, 0) < length;
                }
            });
    return out;
}

}  // namespace l0op
