#pragma once

#include "product/layout.h"

using MatMulBuffers = Product::Buffers</* bias */ true>;
