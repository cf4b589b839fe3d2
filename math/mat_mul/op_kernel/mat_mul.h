#pragma once

#include "mat_mul_tiling_data.h"
#include "product/loop.h"

template <typename T>
using MatMulKernel = Product::Loop<T>;
