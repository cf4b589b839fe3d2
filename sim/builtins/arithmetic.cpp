// The helpers that compute: Add, Sub, Mul, RealDiv, LogicalAnd, LogicalOr, ZerosLike and OnesLike.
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

const aclTensor* Like(const char* type, const aclTensor* self, int64_t value, aclOpExecutor* executor)
{
    CHECK_RET(IsUsable(type, self), nullptr);
    const op::DataType dtype = self->GetDataType();
    const aclTensor* out = executor->AllocTensor(self->GetViewShape(), dtype);
    const Packaged packaged = AddPackaged(type, executor, {OP_INPUT(self), OP_OUTPUT(out)});
    if (packaged != Packaged::Absent) {
        return packaged == Packaged::Added ? out : nullptr;
    }
    const op::ShapeVector dims = op::ToShapeVector(self->GetViewShape());
    const aclTensor* one = executor->ConvertToTensor(executor->AllocScalar(value), dtype);
    const aclIntArray* shape = executor->AllocIntArray(dims.data(), dims.size());
    return l0op::Fill(executor->ConvertToTensor(shape, ge::DT_INT64), one, shape, executor);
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

const aclTensor* ZerosLike(const aclTensor* self, aclOpExecutor* executor)
{
    return Like("ZerosLike", self, 0, executor);
}
const aclTensor* OnesLike(const aclTensor* self, aclOpExecutor* executor)
{
    return Like("OnesLike", self, 1, executor);
}

}  // namespace l0op
