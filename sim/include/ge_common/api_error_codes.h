// Status codes of the graph engine.
#pragma once

#include "graph/error_codes.h"

namespace ge {

using Status = uint32_t;
constexpr Status SUCCESS = 0;
constexpr Status FAILED = 0xFFFFFFFF;

}  // namespace ge
