#pragma once

#include "elementwise/layout.h"

using SigmoidBuffers = Elementwise::Buffers</* inputs */ 1, /* scratch tiles */ 0>;
