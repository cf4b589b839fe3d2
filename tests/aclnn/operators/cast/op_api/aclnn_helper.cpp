// Hand-written op_api through which tests reach each built-in helper, and the utilities of opdev.
#include "aclnn_kernels/cast.h"
#include "aclnn_util.h"
#include "math/add/op_api/add.h"
#include "op_api/data_type_utils.h"
#include "op_api/level2_base_caculation.h"
#include "opdev/aicpu/aicpu_task.h"

using namespace op;
using namespace l0op;

namespace {

OP_TYPE_REGISTER(Cast);

const aclTensor* CastOnAiCpu(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor)
{
    L0_DFX(CastOnAiCpu, x, y);
    static internal::AicpuTaskSpace space("Cast", ge::DEPEND_IN_SHAPE, true);
    ADD_TO_LAUNCHER_LIST_AICPU(Cast, OP_ATTR_NAMES({"dst_type", "more"}), OP_INPUT(x), OP_OUTPUT(y), OP_ATTR(1, 2));
    return y;
}

Shape ShapeOf(const aclIntArray* dims)
{
    Shape shape;
    ToShape(dims->GetData(), dims->Size(), shape);
    return shape;
}

const aclTensor* Apply(const string& name, const aclTensor* x, const aclTensor* y, const aclIntArray* a,
                       const aclIntArray* b, const aclTensor* out, aclOpExecutor* executor)
{
#define HELPER(Name, ...)                   \
    if (name == #Name) {                    \
        return Name(__VA_ARGS__, executor); \
    }
    HELPER(Contiguous, x)
    HELPER(Cast, x, out->GetDataType())
    HELPER(CastOnAiCpu, x, out)
    HELPER(Reshape, x, a)
    HELPER(SqueezeNd, x, a)
    HELPER(UnsqueezeNd, x, a)
    HELPER(BroadcastTo, x, a)
    HELPER(Expand, x, a)
    HELPER(Transpose, x, a)
    HELPER(Slice, x, a, b)
    HELPER(Fill, executor->ConvertToTensor(a, DataType::DT_INT64), x, a)
    HELPER(ReFormat, x, Format::FORMAT_ND)
    HELPER(Add, x, y)
    HELPER(Sub, x, y)
    HELPER(Mul, x, y)
    HELPER(RealDiv, x, y)
    HELPER(LogicalAnd, x, y)
    HELPER(LogicalOr, x, y)
    HELPER(ReduceAny, x, a, b != nullptr)
    HELPER(ReduceSumOp, x, a, b != nullptr)
    HELPER(ReduceMin, x, a, b != nullptr)
    HELPER(ReduceMax, x, a, b != nullptr, false)
    HELPER(ZerosLike, x)
    HELPER(OnesLike, x)
    HELPER(CopyToNpu, executor->ConvertToTensor(a, out->GetDataType()))
    return ViewCopy(out, ShapeOf(a), out->GetViewStrides(), 0, x, ShapeOf(a), ToShapeVector(ShapeOf(b)), 1, executor);
}

}  // namespace

extern "C" {

ACLNN_API aclnnStatus aclnnHelperGetWorkspaceSize(const char* name, const aclTensor* x, const aclTensor* y,
                                                  const aclIntArray* a, const aclIntArray* b, aclTensor* out,
                                                  uint64_t* workspaceSize, aclOpExecutor** executor)
{
    L2_DFX_PHASE_1(aclnnHelper, DFX_IN(name, x, y, a, b), DFX_OUT(out));
    CHECK_NOT_NULL(x, out);
    auto uniqueExecutor = CREATE_EXECUTOR();
    const aclTensor* result = Apply(name, x, y, a, b, out, uniqueExecutor.get());
    CHECK_RET(result != nullptr, ACLNN_ERR_INNER_NULLPTR);
    OP_CHECK_SHAPE_NOT_EQUAL(result, out, return ACLNN_ERR_PARAM_INVALID);
    CHECK_RET(ViewCopy(result, out, uniqueExecutor.get()) != nullptr, ACLNN_ERR_INNER_NULLPTR);
    *workspaceSize = uniqueExecutor->GetWorkspaceSize();
    uniqueExecutor.ReleaseTo(executor);
    return ACLNN_SUCCESS;
}

ACLNN_API aclnnStatus aclnnHelper(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream)
{
    L2_DFX_PHASE_2(aclnnHelper);
    return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}

ACLNN_API DataType aclnnPromote(const aclTensor* first, const aclTensor* second)
{
    return BinaryOpTypePromote(first, second);
}

// A bit each for int8, uint8, int64, uint64, float16 and float32.
ACLNN_API int aclnnOverflows(const aclScalar* scalar)
{
    return scalar->CheckOverflows<int8_t>() | scalar->CheckOverflows<uint8_t>() << 1 |
           scalar->CheckOverflows<int64_t>() << 2 | scalar->CheckOverflows<uint64_t>() << 3 |
           scalar->CheckOverflows<fp16_t>() << 4 | scalar->CheckOverflows<float>() << 5;
}
}
