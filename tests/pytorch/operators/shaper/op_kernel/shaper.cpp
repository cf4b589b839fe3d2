#include "kernel_operator.h"

extern "C" __global__ __aicore__ void shaper(GM_ADDR, GM_ADDR, GM_ADDR y, GM_ADDR, GM_ADDR tiling)
{
    AscendC::GlobalTensor<DTYPE_Y> ones;
    ones.SetGlobalBuffer((__gm__ DTYPE_Y*)y);
    for (int64_t index = 0; index < *(__gm__ int64_t*)tiling; ++index) {
        ones.SetValue(index, 1);
    }
}
