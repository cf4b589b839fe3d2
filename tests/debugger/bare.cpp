// Values for gdb to print, and findings that come early and late. A comment marks each line that a test names.
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void values(GM_ADDR x)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 2> queue;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> idle;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(queue, 2, 32);
    pipe.InitBuffer(buffer, 32);
    GlobalTensor<half> given;
    given.SetGlobalBuffer((__gm__ half*)x + 16, 4);
    LocalTensor<half> halves = queue.AllocTensor<half>();
    LocalTensor<int8_t> bytes = buffer.Get<int8_t>();
    LocalTensor<bfloat16_t> unbound;
    const half third = 1.0f / 3;
    const bfloat16_t brain = -3.140625f;
    for (int index = 0; index < 8; ++index) {
        bytes.SetValue(index + 1, index - 2);
    }
    DataCopy(halves, given, 16);
    queue.EnQue(halves);
    queue.FreeTensor(halves = queue.DeQue<half>());  // values
    ascendc_assert(third > brain && unbound.GetSize() == 0);
}

extern "C" __global__ __aicore__ void findings(GM_ADDR y)
{
    TPipe pipe;
    TQue<TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 3, 32);
    GlobalTensor<int32_t> to;
    to.SetGlobalBuffer((__gm__ int32_t*)y);
    const int core = GetBlockIdx();
    for (int tile = 0; tile < 3; ++tile) {
        LocalTensor<int32_t> out = queue.AllocTensor<int32_t>();  // leak
        Duplicate(out, tile, 8);
        PipeBarrier<PIPE_ALL>();
        const int start = core == 2 && tile == 1 ? 0 : 24 * core + 8 * tile;
        DataCopy(to[start], out, 8);  // race
        if (core != 1 || tile != 1) {
            queue.FreeTensor(out);
        }
        if (core == 2 && tile == 2) {
            to.GetValue(1000);  // bounds
        }
    }
}
