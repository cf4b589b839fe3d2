// What the kernels of these tests share.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

#define KERNEL extern "C" __global__ __aicore__ void

template <typename T = int32_t>
GlobalTensor<T> Global(GM_ADDR address)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
}

// One buffer, for kernels that order their pipes with barriers.
template <typename T = int32_t>
struct Staging {
    explicit Staging(uint32_t bytes = 4096)
    {
        pipe.InitBuffer(buffer, bytes);
        ub = buffer.Get<T>();
    }

    void Load(GM_ADDR from, uint32_t count)
    {
        DataCopy(ub, Global<T>(from), count);
        PipeBarrier<PIPE_ALL>();
    }

    void Store(GM_ADDR to, uint32_t count)
    {
        PipeBarrier<PIPE_ALL>();
        DataCopy(Global<T>(to), ub, count);
        PipeBarrier<PIPE_ALL>();
    }

    TPipe pipe;
    TBuf<> buffer;
    LocalTensor<T> ub;
};
