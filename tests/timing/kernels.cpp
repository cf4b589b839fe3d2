// Kernels that each have one reason to be slow.
#include "kernel_operator.h"

using namespace AscendC;

// Passes `tiles` tiles of `count` floats through `passes` Adds whose sources lie `gap` floats apart.
extern "C" __global__ __aicore__ void stream(GM_ADDR x, GM_ADDR y, int64_t tiles, int64_t count, int64_t buffers,
                                             int64_t passes, int64_t gap, int64_t skew, int64_t extraOnBlock0)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    TBuf<TPosition::VECCALC> constants;
    pipe.InitBuffer(in, buffers, count * sizeof(float));
    pipe.InitBuffer(out, buffers, count * sizeof(float));
    pipe.InitBuffer(constants, (count + gap) * sizeof(float));
    Duplicate(constants.Get<float>(), 1.0F, count + gap);
    GlobalTensor<float> from;
    GlobalTensor<float> to;
    const int64_t start = GetBlockIdx() * (tiles + extraOnBlock0) * count + skew;
    from.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x) + start);
    to.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y) + start);
    for (int64_t tile = 0; tile < tiles + (GetBlockIdx() == 0 ? extraOnBlock0 : 0); ++tile) {
        LocalTensor<float> source = in.AllocTensor<float>();
        DataCopy(source, from[tile * count], count);
        in.EnQue(source);
        source = in.DeQue<float>();
        LocalTensor<float> result = out.AllocTensor<float>();
        for (int64_t pass = 0; pass < passes; ++pass) {
            Add(result, source, constants.Get<float>()[gap], count);
        }
        in.FreeTensor(source);
        out.EnQue(result);
        result = out.DeQue<float>();
        DataCopy(to[tile * count], result, count);
        out.FreeTensor(result);
    }
}

// Copies in tiles of 2,048 floats, and reads each element on the scalar unit.
extern "C" __global__ __aicore__ void read_each(GM_ADDR x, int64_t tiles)
{
    constexpr int64_t count = 2048;
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    pipe.InitBuffer(in, 2, count * sizeof(float));
    GlobalTensor<float> from;
    from.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
    for (int64_t tile = 0; tile < tiles; ++tile) {
        LocalTensor<float> source = in.AllocTensor<float>();
        DataCopy(source, from[tile * count], count);
        in.EnQue(source);
        source = in.DeQue<float>();
        for (int64_t i = 0; i < count; ++i) {
            source.GetValue(i);
        }
        in.FreeTensor(source);
    }
}

// The scalar unit reads what `repeats` repeats of Duplicate wrote; then block 0 waits and all meet.
extern "C" __global__ __aicore__ void read_then_meet(int64_t repeats, int64_t reads, int64_t ticks)
{
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, repeats * 256);
    Duplicate(buffer.Get<float>(), 1.0F, repeats * 64);
    for (int64_t i = 0; i < reads; ++i) {
        buffer.Get<float>().GetValue(0);
    }
    const int64_t target = GetSystemCycle() + (GetBlockIdx() == 0 ? ticks : 0);
    while (ticks > 0 && GetSystemCycle() < target) {
    }
    SyncAll();
    Duplicate(buffer.Get<float>(), 2.0F, repeats * 64);
}
