#include "launch_flip.h"

OP_TYPE_REGISTER(Flip);

aclnnStatus l0op::LaunchFlip(const aclTensor* x, aclTensor* y, aclOpExecutor* executor)
{
    return ADD_TO_LAUNCHER_LIST_AICORE(Flip, OP_INPUT(x), OP_OUTPUT(y));
}
