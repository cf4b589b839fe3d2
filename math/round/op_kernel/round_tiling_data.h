#pragma once

#include "elementwise/layout.h"

using RoundBuffers = Elementwise::Buffers</* inputs */ 1, /* scratch tiles */ 0>;
