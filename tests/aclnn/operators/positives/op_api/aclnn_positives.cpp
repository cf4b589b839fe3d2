// Also tells the length that the second phase gave the output.
#include "../../upper_bound/op_api/upper_bound.h"
#include "aclnn_util.h"
#include "opdev/make_op_executor.h"
#include "opdev/op_dfx.h"

namespace {

OP_TYPE_REGISTER(Positives);

const aclTensor* output;
int64_t length;

}  // namespace

extern "C" {

ACLNN_API aclnnStatus aclnnPositivesGetWorkspaceSize(const aclTensor* x, aclTensor* y, uint64_t* workspaceSize,
                                                     aclOpExecutor** result)
{
    auto owner = CREATE_EXECUTOR();
    aclOpExecutor* executor = owner.get();
    l0op::UpperBound(x, y, executor);
    aclTensor* shapes = executor->AllocTensor(op::Shape{9}, op::DataType::DT_INT64);
    const aclnnStatus status =
        ADD_TO_LAUNCHER_LIST_AICORE(Positives, OP_INPUT(x), OP_OUTPUT(y), OP_OUTSHAPE({shapes, 0}));
    output = y;
    *workspaceSize = executor->GetWorkspaceSize();
    owner.ReleaseTo(result);
    return status;
}

ACLNN_API aclnnStatus aclnnPositives(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream)
{
    const aclnnStatus status = CommonOpExecutorRun(workspace, size, executor, stream);
    length = output->GetViewShape().GetShapeSize();
    return status;
}

ACLNN_API int aclnnPositivesLength() { return length; }
}
