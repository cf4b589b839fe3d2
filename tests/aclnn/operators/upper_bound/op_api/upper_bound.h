#pragma once

#include "opdev/op_executor.h"

namespace l0op {
void UpperBound(const aclTensor* x, aclTensor* y, aclOpExecutor* executor);
// The simulator has a built-in of this name too.
const aclTensor* Square(const aclTensor* x, aclOpExecutor* executor);
}  // namespace l0op
