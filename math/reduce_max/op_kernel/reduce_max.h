#pragma once

#include "reduce_max_tiling_data.h"
#include "reduction/loop.h"

using ReduceMaxKernel = Reduction::Loop<DTYPE_X, DTYPE_Y, ReduceMaxBuffers>;
