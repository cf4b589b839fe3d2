#pragma once

#include "broadcasting/layout.h"

using MulBuffers = Broadcasting::Buffers</* inputs */ 2, /* scratch tiles */ 0, Lanes::kForArithmetic>;
