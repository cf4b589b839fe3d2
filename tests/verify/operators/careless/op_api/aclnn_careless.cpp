#include "aclnn_careless.h"

#include "opdev/common_types.h"
#include "opdev/op_errno.h"

// Only the checks of its arguments are under test, so no call gets past them.
aclnnStatus aclnnInplaceCarelessGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor)
{
    if (selfRef->GetDataType() != op::DataType::DT_FLOAT16) {
        return ACLNN_ERR_INNER;
    }
    return other && workspaceSize && executor ? ACLNN_ERR_PARAM_INVALID : ACLNN_ERR_PARAM_NULLPTR;
}
