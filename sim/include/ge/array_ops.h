// The built-in nodes that bring tensors into a graph. The simulator has no other built-in operator.
#pragma once

#include "graph/operator_reg.h"

namespace ge {

// clang-format off
REG_OP(Data)
    .INPUT(x, TensorType::ALL())
    .OUTPUT(y, TensorType::ALL())
    .ATTR(index, Int, 0)
    .OP_END_FACTORY_REG(Data)

REG_OP(Const)
    .OUTPUT(y, TensorType::ALL())
    .REQUIRED_ATTR(value, Tensor)
    .OP_END_FACTORY_REG(Const)

REG_OP(Constant)
    .OUTPUT(y, TensorType::ALL())
    .REQUIRED_ATTR(value, Tensor)
    .OP_END_FACTORY_REG(Constant)
// clang-format on

}  // namespace ge
