#pragma once

#include "aclnn/aclnn_base.h"

#pragma GCC visibility push(default)
extern "C" {

// Its arguments have other names and another order than the OpDef's.
aclnnStatus aclnnScalerGetWorkspaceSize(const aclTensor* self, double alpha, int64_t fault, aclTensor* out,
                                        uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnScaler(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

aclnnStatus aclnnInplaceScalerGetWorkspaceSize(aclTensor* selfRef, const aclScalar* factor, int64_t fault,
                                               uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnInplaceScaler(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

// A sibling, which divides.
aclnnStatus aclnnUnscalerGetWorkspaceSize(const aclTensor* self, double factor, int64_t fault, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnUnscaler(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
}
#pragma GCC visibility pop
