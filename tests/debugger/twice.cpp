// y = 2x on 4 cores, in 3 tiles of 32 each. The attribute plants a fault; a comment marks each line that a test names.
#include "kernel_operator.h"
#include "tiling.h"

using namespace AscendC;

constexpr uint32_t kTile = 32, kTiles = 3;
enum Fault { kNone, kWrongTile, kDroppedTile, kSetValue, kRawPointer, kAtomic, kShortCompute, kCrash, kChatter, kHang };

extern "C" __global__ __aicore__ void twice(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(data, tiling);
    const int fault = data.offset, core = GetBlockIdx();
    TPipe pipe;
    TQue<TPosition::VECOUT, 1> results;
    TBuf<TPosition::VECCALC> loaded;
    pipe.InitBuffer(results, kTiles, kTile * sizeof(float));  // first
    pipe.InitBuffer(loaded, kTile * sizeof(float));
    GlobalTensor<float> from, to;
    from.SetGlobalBuffer((__gm__ float*)x);
    to.SetGlobalBuffer((__gm__ float*)y);
    for (int line = 0; line < (fault == kChatter ? 9000 : 1); ++line) {
        printf("core %d of %d elements\n", core, data.count);
    }
    for (uint32_t tile = 0; tile < kTiles; ++tile) {
        const uint32_t start = (core * kTiles + tile) * kTile;
        const int here = core == 2 && tile == 1 ? fault : kNone;
        if (start + kTile > data.count || (fault == kDroppedTile && core == 2 && tile == 2)) {
            break;
        }
        LocalTensor<float> in = loaded.Get<float>(), out = results.AllocTensor<float>();
        DataCopy(in, from[start], kTile);
        PipeBarrier<PIPE_ALL>();
        Muls(out, in, 2.0f, here == kShortCompute ? 24 : kTile);
        if (fault == kWrongTile && start >= 7 * kTile) {
            Adds(out[8], out[8], static_cast<float>(start), 8);  // worse in each later tile
        }
        PipeBarrier<PIPE_ALL>();
        DataCopy(to[start], out, kTile);  // copy
        PipeBarrier<PIPE_ALL>();          // after
        for (uint32_t index = 0; here == kSetValue && index < kTile; ++index) {
            to.SetValue(start + index, out.GetValue(index) + (index == 20));  // set
        }
        if (here == kRawPointer) {
            __gm__ float* element = (__gm__ float*)y + start + 5;
            *element += 1;  // raw
        }
        if (here == kAtomic) {
            SetAtomicAdd<float>();
            DataCopyPad(to[start + 4], out, DataCopyExtParams{2, 8, 0, 24, 0});  // atomic
            SetAtomicNone();
        }
        if (here == kCrash) {
            __builtin_trap();  // crash
        }
        for (volatile bool spins = here == kHang; spins;) {  // hang
        }
        PipeBarrier<PIPE_ALL>();
        results.FreeTensor(out);
    }
}
