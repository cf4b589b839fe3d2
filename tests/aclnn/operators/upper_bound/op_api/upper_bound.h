#pragma once

#include "opdev/op_executor.h"

namespace l0op {
void UpperBound(const aclTensor* x, aclTensor* y, aclOpExecutor* executor);
}
