#pragma once

#include "elementwise/layout.h"

using TruncBuffers = Elementwise::Buffers</* inputs */ 1, /* scratch tiles */ 0>;
