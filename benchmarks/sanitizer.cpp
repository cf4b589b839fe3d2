// Kernels that load the sanitizer in different ways. Each copies `count` floats from x to y.
#include "kernel_operator.h"

using namespace AscendC;

namespace {

constexpr uint32_t kTile = 8192;

struct Copier {
    Copier(GM_ADDR from, GM_ADDR to, uint64_t total) : count(total / GetBlockNum())
    {
        x.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(from) + count * GetBlockIdx());
        y.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(to) + count * GetBlockIdx());
        pipe.InitBuffer(queue, 2, kTile * sizeof(float));
    }

    template <typename Load, typename Store>
    void EachTile(uint32_t tile, Load load, Store store)
    {
        for (uint64_t done = 0; done < count; done += tile) {
            LocalTensor<float> local = queue.AllocTensor<float>();
            load(local, done);
            queue.EnQue(local);
            local = queue.DeQue<float>();
            store(local, done);
            queue.FreeTensor(local);
        }
    }

    void Stream(uint32_t tile)
    {
        EachTile(
            tile, [&](auto& local, uint64_t done) { DataCopy(local, x[done], tile); },
            [&](auto& local, uint64_t done) { DataCopy(y[done], local, tile); });
    }

    const uint64_t count;
    TPipe pipe;
    GlobalTensor<float> x, y;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
};

}  // namespace

extern "C" __global__ __aicore__ void LargeTiles(GM_ADDR x, GM_ADDR y, uint64_t count)
{
    Copier(x, y, count).Stream(kTile);
}

extern "C" __global__ __aicore__ void OneBlockTiles(GM_ADDR x, GM_ADDR y, uint64_t count)
{
    Copier(x, y, count).Stream(8);
}

// Transposes a matrix of 32-byte blocks with 1,024 rows.
extern "C" __global__ __aicore__ void StridedCopies(GM_ADDR x, GM_ADDR y, uint64_t count)
{
    Copier copier(x, y, count);
    const DataCopyExtParams column{kTile / 8, 32, 0, static_cast<uint32_t>(copier.count / kTile - 1) * 32, 0};
    copier.EachTile(
        kTile, [&](auto& local, uint64_t done) { DataCopy(local, copier.x[done], kTile); },
        [&](auto& local, uint64_t done) { DataCopyPad(copier.y[done / kTile * 8], local, column); });
}

extern "C" __global__ __aicore__ void ScalarsInUb(GM_ADDR x, GM_ADDR y, uint64_t count)
{
    Copier copier(x, y, count);
    const auto load = [&](auto& local, uint64_t done) {
        for (uint32_t index = 0; index < kTile; ++index) {
            local.SetValue(index, copier.x.GetValue(done + index));
        }
    };
    copier.EachTile(kTile, load, [&](auto& local, uint64_t done) { DataCopy(copier.y[done], local, kTile); });
}

extern "C" __global__ __aicore__ void ScalarsInOrder(GM_ADDR x, GM_ADDR y, uint64_t count)
{
    Copier copier(x, y, count);
    for (uint64_t index = 0; index < copier.count; ++index) {
        copier.y.SetValue(index, copier.x.GetValue(index));
    }
}

extern "C" __global__ __aicore__ void ScalarsScattered(GM_ADDR x, GM_ADDR y, uint64_t count)
{
    Copier copier(x, y, count);
    for (uint64_t index = 0; index < copier.count; ++index) {
        copier.y.SetValue(index * 1000003 % copier.count, copier.x.GetValue(index));
    }
}

extern "C" __global__ __aicore__ void RawInOrder(GM_ADDR x, GM_ADDR y, uint64_t count)
{
    const uint64_t share = count / GetBlockNum();
    const auto* from = reinterpret_cast<__gm__ float*>(x) + share * GetBlockIdx();
    auto* to = reinterpret_cast<__gm__ float*>(y) + share * GetBlockIdx();
    for (uint64_t index = 0; index < share; ++index) {
        to[index] = from[index];
    }
}
