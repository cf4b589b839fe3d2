// Doubles its input with a built-in, and hands that to another folder's L0 function.
#include "aclnn_turn.h"

#include "launch_flip.h"
#include "level0/add.h"

aclnnStatus aclnnTurnGetWorkspaceSize(const aclTensor* x, aclTensor* y, uint64_t* size, aclOpExecutor** executor)
{
    auto made = CREATE_EXECUTOR();
    if (const aclnnStatus status = l0op::LaunchFlip(l0op::Add(x, x, made.get()), y, made.get())) {
        return status;
    }
    *size = made->GetWorkspaceSize();
    made.ReleaseTo(executor);
    return ACLNN_SUCCESS;
}

aclnnStatus aclnnTurn(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream)
{
    return CommonOpExecutorRun(workspace, size, executor, stream);
}
