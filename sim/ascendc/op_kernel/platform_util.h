// Operator base library: figures of the platform.
#pragma once

#include "kernel_operator.h"

namespace Ops::Base {

constexpr uint32_t GetUbBlockSize() { return opsim::kBlockBytes; }
constexpr uint32_t GetVRegSize() { return opsim::kRepeatBytes; }

}  // namespace Ops::Base
