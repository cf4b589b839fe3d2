// Matmul: all of its kernel side.
#pragma once
// IWYU pragma: always_keep

#include "kernel_operator.h"

#if __NPU_ARCH__ != 3510
#include "matmul/constant_tiling.h"
#include "matmul/registration.h"
#endif
