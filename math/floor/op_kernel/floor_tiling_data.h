#pragma once

#include "elementwise/layout.h"

using FloorBuffers = Elementwise::Buffers</* inputs */ 1, /* scratch tiles */ 0>;
