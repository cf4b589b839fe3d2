// Doubles its input with a built-in, and hands that to another folder's L0 function.
#include "aclnn_turn.h"

#include "aclnn_kernels/common/op_error_check.h"
#include "aclnn_kernels/transdata.h"
#include "launch_flip.h"
#include "level0/add.h"
#include "level0/unheard_of.h"
#include "log/log.h"  // tiling's, which leaves the macros of op_api as they are

aclnnStatus aclnnTurnGetWorkspaceSize(const aclTensor* x, aclTensor* y, uint64_t* size, aclOpExecutor** executor)
{
    auto made = CREATE_EXECUTOR();
    OP_LOGD("turning %ld elements", x->Size());
    if (x->Size() == 2 && std::get<1>(l0op::UnheardOf(x, made.get())) == nullptr) {
        return ACLNN_ERR_INNER_NULLPTR;
    }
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
