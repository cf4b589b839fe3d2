#pragma once

#include "along_axis/layout.h"

using CumsumBuffers = AlongAxis::Buffers</* inputs */ 1, /* weights */ 0, /* folds */ 0, /* scans */ 1>;
