#pragma once

#include "broadcasting/layout.h"

using SelectBuffers = Broadcasting::Buffers</* inputs */ 3, /* scratch tiles */ 0, Lanes::kForOrder>;
