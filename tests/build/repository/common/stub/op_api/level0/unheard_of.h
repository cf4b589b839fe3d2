#pragma once

#include <tuple>

#include "opdev/op_executor.h"

namespace l0op {
const std::tuple<aclTensor*, aclTensor*> UnheardOf(const aclTensor* x, aclOpExecutor* executor);
}
