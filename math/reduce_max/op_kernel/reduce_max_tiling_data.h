#pragma once

#include "reduction/layout.h"

using ReduceMaxBuffers = Reduction::Buffers</* inputs */ 1, /* scratch tiles */ 0, Reduction::kMaximum>;
