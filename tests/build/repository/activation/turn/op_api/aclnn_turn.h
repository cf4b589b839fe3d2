#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {
aclnnStatus aclnnTurnGetWorkspaceSize(const aclTensor* x, aclTensor* y, uint64_t* size, aclOpExecutor** executor);
aclnnStatus aclnnTurn(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream);
}
