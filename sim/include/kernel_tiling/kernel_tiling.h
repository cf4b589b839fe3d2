// The tiling structures of the high-level APIs that the simulator has.
#pragma once

#include "opsim/pad_tiling.h"

using AscendC::tiling::PadTiling;
using AscendC::tiling::UnPadTiling;
