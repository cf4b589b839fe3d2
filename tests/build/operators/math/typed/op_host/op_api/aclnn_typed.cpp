// A hand-written entry that leans on the generated inner one.
#include "aclnnInner_typed.h"
#include "../../../neighbour/op_api/neighbour.h"

extern "C" aclnnStatus aclnnTyped(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream)
{
    return l0op::Neighbour(aclnnInnerTyped(workspace, size, executor, stream));
}
