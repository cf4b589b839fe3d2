/* Most Ascend hosts are aarch64, whose g++ knows __fp16, and programs written there use it. */
#pragma once

#if defined(__cplusplus) && __cplusplus >= 201703L && !defined(__aarch64__) && !defined(__clang__) && !defined(__fp16)
#include "float16.h"

using __fp16 = opsim::Half;
#endif
