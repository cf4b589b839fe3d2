#pragma once

#include "aclnn/aclnn_base.h"

extern "C" __attribute__((visibility("default"))) aclnnStatus
aclnnInplaceCarelessGetWorkspaceSize(aclTensor* selfRef,  // used before its check
                                     const aclTensor* other, uint64_t* workspaceSize, aclOpExecutor** executor);
