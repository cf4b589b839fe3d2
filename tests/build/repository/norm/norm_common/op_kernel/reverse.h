#pragma once

#include "../inc/kernel_digit.h"
#include "../later/nearer_digit.h"
#include "kernel_operator.h"
#include "reverse_tiling.h"

__aicore__ inline void Reverse(GM_ADDR x, GM_ADDR y, const ReverseTiling& tiling)
{
    AscendC::GlobalTensor<float> from, to;
    from.SetGlobalBuffer((__gm__ float*)x, tiling.count);
    to.SetGlobalBuffer((__gm__ float*)y, tiling.count);
    for (int64_t i = 0; i < tiling.count; ++i) {
        to.SetValue(i, from.GetValue(tiling.count - 1 - i) + tiling.offset + kKernelDigit + kNearerDigit);
    }
}
