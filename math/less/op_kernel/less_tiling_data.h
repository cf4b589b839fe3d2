#pragma once

#include "broadcasting/layout.h"

using LessBuffers = Broadcasting::Buffers</* inputs */ 2, /* scratch tiles */ 0, Lanes::kForOrder>;
