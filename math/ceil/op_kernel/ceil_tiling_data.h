#pragma once

#include "elementwise/layout.h"

using CeilBuffers = Elementwise::Buffers</* inputs */ 1, /* scratch tiles */ 0>;
