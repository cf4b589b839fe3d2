#include "kernel_operator.h"

// The first element is given as the rank, so that a test can spoil it.
extern "C" __global__ __aicore__ void positives(GM_ADDR x, GM_ADDR y, GM_ADDR shapes, GM_ADDR, GM_ADDR tiling)
{
    AscendC::GlobalTensor<int32_t> source, target;
    AscendC::GlobalTensor<int64_t> shape;
    source.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(x));
    target.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(y));
    shape.SetGlobalBuffer(reinterpret_cast<__gm__ int64_t*>(shapes));
    int64_t kept = 0;
    for (int64_t index = 0; index < *reinterpret_cast<__gm__ int64_t*>(tiling); ++index) {
        if (const int32_t value = source.GetValue(index); value > 0) {
            target.SetValue(kept++, value);
        }
    }
    shape.SetValue(0, source.GetValue(0));
    shape.SetValue(1, kept);
}
