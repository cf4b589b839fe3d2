#pragma once

#include "reduction/layout.h"

using ArgMaxBuffers =
    Reduction::Buffers</* inputs */ 1, /* scratch tiles */ 0, Reduction::kIndexOfMaximum, Reduction::kOneDim>;
