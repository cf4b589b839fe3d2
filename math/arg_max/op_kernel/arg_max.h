#pragma once

#include "arg_max_tiling_data.h"
#include "reduction/loop.h"

using ArgMaxKernel = Reduction::Loop<DTYPE_X, DTYPE_Y, ArgMaxBuffers>;
