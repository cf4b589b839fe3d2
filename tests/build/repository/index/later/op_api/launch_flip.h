#pragma once

#include "opdev/op_executor.h"

namespace l0op {
aclnnStatus LaunchFlip(const aclTensor* x, aclTensor* y, aclOpExecutor* executor);
}
