// Matmul: all of its kernel side.
#pragma once
// IWYU pragma: always_keep

#include "kernel_operator.h"

#if OPSIM_HAS_CUBE
#include "matmul/constant_tiling.h"
#include "matmul/registration.h"
#endif
