// Which cores a block starts, what each is told of itself, and the buffers of a cube core.
#include "kernel_operator.h"

using namespace AscendC;

// Each core fills a cache line of its own, in a table for its kind.
extern "C" __global__ __mix__(1, 2) void introduce(GM_ADDR cubes, GM_ADDR vectors)
{
    GlobalTensor<int64_t> line;
    line.SetGlobalBuffer(reinterpret_cast<__gm__ int64_t*>(g_coreType == AIC ? cubes : vectors) + GetBlockIdx() * 8);
    const int64_t facts[] = {get_block_idx(), GetSubBlockIdx(), GetSubBlockNum(), GetTaskRatio(), GetBlockNum()};
    for (int index = 0; index < 5; ++index) {
        line.SetValue(index, facts[index]);
    }
    DataCacheCleanAndInvalid<int64_t, CacheLine::SINGLE_CACHE_LINE>(line);
}

template <TPosition position>
__aicore__ uint32_t SecondBufferAt(TPipe& pipe)
{
    TBuf<position> first, second;
    pipe.InitBuffer(first, 8);
    pipe.InitBuffer(second, 8);
    return second.template Get<uint8_t>().GetPhyAddr();
}

extern "C" __global__ __cube__ void place(GM_ADDR out)
{
    TPipe pipe;
    const uint32_t offsets[] = {SecondBufferAt<TPosition::A1>(pipe),       SecondBufferAt<TPosition::B1>(pipe),
                                SecondBufferAt<TPosition::A2>(pipe),       SecondBufferAt<TPosition::B2>(pipe),
                                SecondBufferAt<TPosition::CO1>(pipe),      SecondBufferAt<TPosition::C2>(pipe),
                                SecondBufferAt<TPosition::C2PIPE2GM>(pipe)};
    GlobalTensor<uint32_t> line;
    line.SetGlobalBuffer(reinterpret_cast<__gm__ uint32_t*>(out));
    for (int index = 0; index < 7; ++index) {
        line.SetValue(index, offsets[index]);
    }
}

template <TPosition position>
__aicore__ void Take(uint32_t bytes)
{
    TPipe pipe;
    TBuf<position> buffer;
    pipe.InitBuffer(buffer, bytes);
}

extern "C" __global__ __cube__ void take(int64_t memory, int64_t bytes)
{
    void (*const takers[])(uint32_t) = {Take<TPosition::A1>,  Take<TPosition::A2>, Take<TPosition::B2>,
                                        Take<TPosition::CO1>, Take<TPosition::C2>, Take<TPosition::C2PIPE2GM>};
    takers[memory](bytes);
}

// y = a b by way of every queue of a cube core, `rounds` times over, and twice = 2 a by way of the UB. Nothing asks on
// which core it runs.
extern "C" __global__ __mix__(1, 1) void unguarded(GM_ADDR aAddress, GM_ADDR bAddress, GM_ADDR yAddress,
                                                   GM_ADDR twiceAddress, int64_t rounds)
{
    GlobalTensor<half> a, b, twice;
    GlobalTensor<float> y;
    a.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(aAddress));
    b.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(bAddress));
    y.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(yAddress));
    twice.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(twiceAddress));
    TPipe pipe;
    TQue<TPosition::A1, 1> a1;
    TQueBind<TPosition::GM, TPosition::B1, 1> b1;
    TQue<TPosition::A2, 1> a2;
    TQueBind<TPosition::B1, TPosition::B2, 1> b2;
    TQue<TPosition::CO1, 1> co1;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    TBufPool<TPosition::A1> pool;
    pipe.InitBufPool(pool, 1024);
    pool.InitBuffer(a1, 1, 512);
    pool.InitBuffer(b1, 1, 512);
    pipe.InitBuffer(a2, 1, 512);
    pipe.InitBuffer(b2, 1, 512);
    pipe.InitBuffer(co1, 1, 1024);
    pipe.InitBuffer(in, 1, 512);
    pipe.InitBuffer(out, 1, 512);
    const auto pass = [](auto& queue, auto element, auto fill) {
        auto tensor = queue.template AllocTensor<decltype(element)>();
        fill(tensor);
        queue.EnQue(tensor);
        return queue.template DeQue<decltype(element)>();
    };
    for (int64_t start = 0; start < rounds * 256; start += 256) {
        auto stagedA = pass(a1, half(), [&](auto& to) { DataCopy(to, a[start], 256); });
        auto stagedB = pass(b1, half(), [&](auto& to) { DataCopy(to, b[start], 256); });
        auto left =
            pass(a2, half(), [&](auto& to) { LoadData(to, stagedA, LoadData2DParams(0, 1, 1, 0, 0, false, 0)); });
        auto right =
            pass(b2, half(), [&](auto& to) { LoadData(to, stagedB, LoadData2DParams(0, 1, 1, 0, 0, true, 0)); });
        MmadParams sizes;
        sizes.m = sizes.n = sizes.k = 16;
        auto sums = pass(co1, float(), [&](auto& to) { Mmad(to, left, right, sizes); });
        Fixpipe(y[start], sums, FixpipeParamsV220(16, 16, 16, 16, false));
        auto read = pass(in, half(), [&](auto& to) { DataCopy(to, a[start], 256); });
        auto doubled = pass(out, half(), [&](auto& to) { Add(to, read, read, 256); });
        DataCopy(twice[start], doubled, 256);
        a1.FreeTensor(stagedA);
        b1.FreeTensor(stagedB);
        a2.FreeTensor(left);
        b2.FreeTensor(right);
        co1.FreeTensor(sums);
        in.FreeTensor(read);
        out.FreeTensor(doubled);
    }
}

extern "C" __global__ __mix__(1, 2) void read_l1_by_value(int64_t faultyBlock)
{
    LocalMemAllocator<Hardware::L1> l1;
    const LocalTensor<float> staged = l1.Alloc<float>(8);
    if (get_block_idx() == faultyBlock) {
        staged.GetValue(0);
    }
}

extern "C" __global__ __cube__ void pass_flag(int64_t source, int64_t target)
{
    set_flag(static_cast<pipe_t>(source), static_cast<pipe_t>(target), EVENT_ID0);
    wait_flag(static_cast<pipe_t>(source), static_cast<pipe_t>(target), EVENT_ID0);
}
