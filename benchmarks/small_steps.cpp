// Kernels that take small steps, as many real operators do. Each leaves x + 1 in y, for `count` floats.
#include "kernel_operator.h"

using namespace AscendC;

namespace {

constexpr uint32_t kLargeTile = 2048;
constexpr uint32_t kOneBlock = 8;

struct Share {
    Share(GM_ADDR from, GM_ADDR to, uint64_t total) : count(total / GetBlockNum())
    {
        x.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(from) + count * GetBlockIdx());
        y.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(to) + count * GetBlockIdx());
    }

    // The usual loop: copy in, compute, copy out, with two buffers in each queue.
    template <typename Compute>
    void EachTile(uint32_t tile, Compute compute)
    {
        TPipe pipe;
        TQue<TPosition::VECIN, 2> in;
        TQue<TPosition::VECOUT, 2> out;
        pipe.InitBuffer(in, 2, tile * sizeof(float));
        pipe.InitBuffer(out, 2, tile * sizeof(float));
        for (uint64_t done = 0; done < count; done += tile) {
            LocalTensor<float> loaded = in.AllocTensor<float>();
            DataCopy(loaded, x[done], tile);
            in.EnQue(loaded);

            LocalTensor<float> source = in.DeQue<float>();
            LocalTensor<float> result = out.AllocTensor<float>();
            compute(result, source);
            out.EnQue(result);
            in.FreeTensor(source);

            LocalTensor<float> stored = out.DeQue<float>();
            DataCopy(y[done], stored, tile);
            out.FreeTensor(stored);
        }
    }

    const uint64_t count;
    GlobalTensor<float> x, y;
};

}  // namespace

extern "C" __global__ __aicore__ void ScalarsInUb(GM_ADDR x, GM_ADDR y, uint64_t count)
{
    Share(x, y, count).EachTile(kLargeTile, [](const LocalTensor<float>& result, const LocalTensor<float>& source) {
        for (uint32_t index = 0; index < kLargeTile; ++index) {
            result.SetValue(index, source.GetValue(index) + 1);
        }
    });
}

extern "C" __global__ __aicore__ void ScalarsInGlobalMemory(GM_ADDR x, GM_ADDR y, uint64_t count)
{
    Share share(x, y, count);
    for (uint64_t index = 0; index < share.count; ++index) {
        share.y.SetValue(index, share.x.GetValue(index) + 1);
    }
}

// A share is a power of two, so an odd step visits every element.
extern "C" __global__ __aicore__ void ScalarsScattered(GM_ADDR x, GM_ADDR y, uint64_t count)
{
    Share share(x, y, count);
    for (uint64_t step = 0; step < share.count; ++step) {
        const uint64_t index = step * 1000003 & (share.count - 1);
        share.y.SetValue(index, share.x.GetValue(index) + 1);
    }
}

extern "C" __global__ __aicore__ void OneBlockTiles(GM_ADDR x, GM_ADDR y, uint64_t count)
{
    Share(x, y, count).EachTile(kOneBlock, [](const LocalTensor<float>& result, const LocalTensor<float>& source) {
        Adds(result, source, 1.0F, kOneBlock);
    });
}
