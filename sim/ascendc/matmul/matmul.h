// Matmul: all of its kernel side.
#pragma once
// IWYU pragma: always_keep

#include "kernel_operator.h"

// Programs count on CANN's headers for it.
#ifdef __NPU_HOST__
#include <iostream>
#endif

#if OPSIM_HAS_CUBE
#include "matmul/constant_tiling.h"
#include "matmul/registration.h"
#include "matmul/traits.h"
#endif
