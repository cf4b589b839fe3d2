// The tiling structures of the high-level APIs that the simulator has.
#pragma once

#include "opsim/api_tilings.h"

#define OPSIM_GLOBAL_TILING(Struct, FIELDS) using AscendC::tiling::Struct;
OPSIM_EACH_API_TILING(OPSIM_GLOBAL_TILING)
