#pragma once

#include "along_axis/layout.h"

using SoftmaxBuffers = AlongAxis::Buffers</* inputs */ 1, /* weights */ 0, /* folds */ 2>;
