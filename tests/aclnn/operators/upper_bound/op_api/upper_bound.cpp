// L0 functions for another operator.
#include "upper_bound.h"

OP_TYPE_REGISTER(UpperBound);
OP_TYPE_REGISTER(Cast);
OP_TYPE_REGISTER(Mul);

void l0op::UpperBound(const aclTensor* x, aclTensor* y, aclOpExecutor* executor)
{
    INFER_SHAPE(UpperBound, OP_INPUT(x), OP_OUTPUT(y));
}

const aclTensor* l0op::Square(const aclTensor* x, aclOpExecutor* executor)
{
    aclTensor* wide = executor->AllocTensor(x->GetViewShape(), ge::DT_UINT32);
    ADD_TO_LAUNCHER_LIST_AICORE(Cast, OP_INPUT(x), OP_OUTPUT(wide), OP_ATTR(ge::DT_UINT32));
    ADD_TO_LAUNCHER_LIST_AICORE(Mul, OP_INPUT(wide, wide), OP_OUTPUT(wide));
    return wide;
}
