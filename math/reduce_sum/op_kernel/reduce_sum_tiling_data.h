#pragma once

#include "reduction/layout.h"

using ReduceSumBuffers = Reduction::Buffers</* inputs */ 1, /* scratch tiles */ 0, Reduction::kSum>;
