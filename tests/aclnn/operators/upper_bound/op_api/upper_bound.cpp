// Only infers a shape, for another operator.
#include "upper_bound.h"

OP_TYPE_REGISTER(UpperBound);

void l0op::UpperBound(const aclTensor* x, aclTensor* y, aclOpExecutor* executor)
{
    INFER_SHAPE(UpperBound, OP_INPUT(x), OP_OUTPUT(y));
}
