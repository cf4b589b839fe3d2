#pragma once

#include "reduce_sum_tiling_data.h"
#include "reduction/loop.h"

using ReduceSumKernel = Reduction::Loop<DTYPE_X, DTYPE_Y, ReduceSumBuffers>;
