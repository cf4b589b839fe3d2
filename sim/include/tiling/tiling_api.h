// All that tiling code may ask of the platform and of the high-level APIs.
#pragma once

#ifndef ASCENDC_TPL_KERNEL
#include <iostream>  // programs rely on getting it here
#endif

#include "graph/tensor.h"
#include "register/tilingdata_base.h"
#include "tiling/ascend950_tiling.h"
#include "tiling/layout_tiling.h"
#include "tiling/math_tiling.h"
#include "tiling/matmul_tiling.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/rows_tiling.h"
#include "tiling/shape_tiling.h"
#include "tiling/softmax_flash_tiling.h"
