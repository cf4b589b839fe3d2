// A hand-written entry that leans on the generated inner one.
#include "aclnnInner_typed.h"

extern "C" aclnnStatus aclnnTyped(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream)
{
    return aclnnInnerTyped(workspace, size, executor, stream);
}
