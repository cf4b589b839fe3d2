// Kernels whose course does or does not depend on their data.
#include "kernel_operator.h"

using namespace AscendC;

// `kind` is an index into COURSES of test_large_calls.py.
extern "C" __global__ __aicore__ void course(GM_ADDR x, int64_t kind)
{
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffers[3];
    for (auto& buffer : buffers) {
        pipe.InitBuffer(buffer, 256);
    }
    const LocalTensor<float> values = buffers[0].Get<float>();
    const LocalTensor<float> result = buffers[1].Get<float>();
    GlobalTensor<float> global;
    global.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
    DataCopy(values, global, 64);
    Duplicate(buffers[2].Get<uint32_t>(), 0U, 64);
    PipeBarrier<PIPE_ALL>();
    bool more = false;
    if (kind == 0) {
        ReduceSum(result, values, buffers[2].Get<float>(), 64);
        ReduceMax(result, values, buffers[2].Get<float>(), 64, true);
    } else if (kind == 2) {
        more = values.GetValue(0) > 0;
    } else if (kind == 3) {
        more = *reinterpret_cast<__gm__ float*>(x) > 0;
    } else if (kind == 4) {
        ReduceSum(result, values, buffers[2].Get<float>(), 64);
        more = GetAccVal<float>() > 0;
    } else if (kind == 5) {
        Gather(result, values, buffers[2].Get<uint32_t>(), 0, 64);
    } else {
        Abs(result, values, 8, 1, {1, 1, 8, 8});
        if (kind == 1) {
            SetVectorMask<float>(16);
        }
        Abs<float, false>(result, values, MASK_PLACEHOLDER, 1, {1, 1, 8, 8});
        ResetMask();
    }
    if (more) {
        Abs(values, values, 64);
    }
}

extern "C" __global__ __aicore__ void scattered(GM_ADDR y, GM_ADDR places, int64_t count)
{
    GlobalTensor<uint8_t> global;
    global.SetGlobalBuffer(y);
    for (int64_t index = 0; index < count; ++index) {
        global.SetValue(reinterpret_cast<__gm__ int32_t*>(places)[index], 1);
    }
}

extern "C" __global__ __aicore__ void two_phases(int64_t count)
{
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 4096);
    for (int64_t index = 0; index < count; ++index) {
        Duplicate(buffer.Get<float>(), 1.0F, 8);
    }
    for (int64_t index = 0; index < count; ++index) {
        Duplicate(buffer.Get<float>(), 2.0F, 1024);
    }
}
