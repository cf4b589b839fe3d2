// Kernels for test_cores.py.
#include "kernel_support.h"

enum Meeting { kHardware, kSoftware, kCrossCore, kPairwise, kGroups };

// In each round every core takes the row of the next.
KERNEL rotate(GM_ADDR rows, GM_ADDR zeros, Meeting barrier, int rounds)
{
    Staging staging;
    const int32_t own = GetBlockIdx();
    const int32_t next = (own + 1) % GetBlockNum();
    GroupBarrier<PipeMode::MTE3_MODE> groups(zeros + -reinterpret_cast<uintptr_t>(zeros) % 512, GetBlockNum(),
                                             GetBlockNum());
    const auto meet = [&](int32_t neighbour, int32_t event) {
        if (barrier == kHardware) {
            SyncAll();
        } else if (barrier == kSoftware) {
            SyncAll(Global(zeros), staging.ub[256]);
        } else if (barrier == kCrossCore) {
            CrossCoreSetFlag<0, PIPE_MTE3>(event);
            CrossCoreWaitFlag(event);
        } else if (barrier == kGroups) {
            groups.Arrive(own);
            groups.Wait(own);
        } else {
            IBSet(Global(zeros), staging.ub[256], own, event);
            IBWait(Global(zeros), staging.ub[256], neighbour, event);
        }
    };
    for (int round = 0; round < rounds; ++round) {
        staging.Load(rows + next * 32, 8);
        meet((own + GetBlockNum() - 1) % GetBlockNum(), 0);
        staging.Store(rows + own * 32, 8);
        meet(next, 1);
    }
}

// Each core appends its number as a decimal digit.
KERNEL chain(GM_ADDR number, GM_ADDR workspace)
{
    Staging staging;
    GlobalTensor<int32_t> signals = Global(workspace);
    LocalTensor<int32_t> scratch = staging.ub[256];
    InitDetermineComputeWorkspace(signals, scratch);
    WaitPreBlock(signals, scratch);
    staging.Load(number, 8);
    staging.ub.SetValue(0, staging.ub.GetValue(0) * 10 + GetBlockIdx());
    staging.Store(number, 8);
    NotifyNextBlock(signals, scratch);
}

template <typename T>
void Accumulate(GM_ADDR x, GM_ADDR y, int mode, uint32_t count)
{
    Staging<T> staging(count * sizeof(T));
    staging.Load(x + GetBlockIdx() * count * sizeof(T), count);
    mode == 0 ? SetAtomicAdd<T>() : mode == 1 ? SetAtomicMax<T>() : SetAtomicMin<T>();
    staging.Store(y, count);
    SetAtomicNone();
}

KERNEL accumulate(GM_ADDR x, GM_ADDR y, int type, int mode, uint32_t count)
{
    constexpr decltype(&Accumulate<float>) kByType[] = {Accumulate<float>,      Accumulate<half>,
                                                        Accumulate<bfloat16_t>, Accumulate<int32_t>,
                                                        Accumulate<int16_t>,    Accumulate<int8_t>};
    kByType[type](x, y, mode, count);
}

// The last two cores each write a row, and the others wait for `arrivals` of them and copy both.
KERNEL two_groups(GM_ADDR rows, GM_ADDR zeros, uint32_t arrivals, GM_ADDR length)
{
    Staging staging;
    const uint32_t own = GetBlockIdx(), readers = GetBlockNum() - 2;
    GroupBarrier<PipeMode::MTE3_MODE> groups(zeros + -reinterpret_cast<uintptr_t>(zeros) % 512, arrivals, readers);
    if (own >= readers) {
        staging.Load(rows + (own - readers) * 32, 8);
        staging.Store(rows + (own - readers + 2) * 32, 8);
        groups.Arrive(own - readers);
        return;
    }
    groups.Wait(own);
    staging.Load(rows + 64, 16);
    staging.Store(rows + 128 + own * 64, 16);
    if (own == 0) {
        Global(length).SetValue(0, groups.GetWorkspaceLen());
    }
}

enum Waiting { kLooksOnce, kThroughCache, kPastCache };

// The other cores each write a row and then a flag. Core 0 goes round the flags until all are set, and copies the rows.
KERNEL gather_rows(GM_ADDR flags, GM_ADDR x, GM_ADDR rows, GM_ADDR y, Waiting waiting)
{
    Staging staging;
    const auto flagOf = [&](int64_t core) { return Global(flags + core * 64); };
    const auto flush = [](GlobalTensor<int32_t> flag) {
        DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(flag);
    };
    if (const int64_t own = GetBlockIdx(); own > 0) {
        staging.Load(x + (own - 1) * 32, 8);
        staging.Store(rows + (own - 1) * 32, 8);
        PipeBarrier<PIPE_ALL>();
        waiting == kPastCache ? WriteGmByPassDCache(flagOf(own).GetPhyAddr(0), 1) : flagOf(own).SetValue(0, 1);
        return flush(flagOf(own));
    }
    for (int64_t set = 0; set < GetBlockNum() - 1;) {
        set = waiting == kLooksOnce ? GetBlockNum() : 0;
        for (int64_t core = 1; core < GetBlockNum(); ++core) {
            set += waiting == kPastCache ? ReadGmByPassDCache(flagOf(core).GetPhyAddr(0))
                                         : (flush(flagOf(core)), flagOf(core).GetValue(0));
        }
    }
    staging.Load(rows, 8 * (GetBlockNum() - 1));
    staging.Store(y, 8 * (GetBlockNum() - 1));
}

// Core 0 waits, by hand, for the last core.
KERNEL poll(GM_ADDR flag)
{
    auto* word = reinterpret_cast<__gm__ int32_t*>(flag);
    if (GetBlockIdx() == GetBlockNum() - 1) {
        WriteGmByPassDCache(word, 1);
    }
    while (GetBlockIdx() == 0 && ReadGmByPassDCache(word) == 0) {
    }
}

KERNEL spin(int64_t ticks)
{
    const int64_t target = GetSystemCycle() + ticks;
    while (GetSystemCycle() < target) {
    }
}

struct Tiling {
    int64_t base;
    int64_t steps[2];
};

KERNEL identify(GM_ADDR y, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    GET_TILING_DATA_WITH_STRUCT(Tiling, data, tiling);
    GET_TILING_DATA_PTR_WITH_STRUCT(Tiling, pointer, tiling);
    COPY_TILING_WITH_ARRAY(int64_t, 2, pointer->steps, steps);
    if ASCEND_IS_AIV {
        const int64_t step = (*steps)[TILING_KEY_IS(7)];
        Global<int64_t>(y).SetValue(GetBlockIdx() * 8, data.base + GetBlockNum() + step * GetBlockIdx());
    }
}

// Tiles of 8 through a double-buffered queue of depth 2, one tile ahead.
template <typename Source>
void Stream(Source& source, GM_ADDR x, GM_ADDR y, int tiles)
{
    TQue<TPosition::VECIN, 2> in;
    TQue<TPosition::VECOUT, 0> out;
    source.InitBuffer(in, 2, 32);
    source.InitBuffer(out, 2, 32);
    LocalTensor<int32_t> result;
    for (int tile = -1; tile < tiles; ++tile) {
        if (tile + 1 < tiles) {
            LocalTensor<int32_t> ahead = in.AllocTensor<int32_t>();
            DataCopy(ahead, Global(x)[(tile + 1) * 8], 8);
            ahead.SetUserTag(tile + 1);
            in.EnQue(ahead);
        }
        if (tile >= 0) {
            LocalTensor<int32_t> input = in.DeQue<int32_t>();
            out.AllocTensor(result);
            DataCopy(result, input, 8);
            const int32_t tag = input.GetUserTag();
            in.FreeTensor(input);
            out.EnQue(result);
            out.DeQue(result);
            DataCopy(Global(y)[tag * 8], result, 8);
            out.FreeTensor(result);
        }
    }
    ascendc_assert(!in.HasTensorInQue() && in.HasIdleBuffer() && in.VacantInQue());
}

// Stages that reuse the UB, each as many times as would exhaust it otherwise.
KERNEL stages(GM_ADDR x, GM_ADDR y, int tiles, int repeats)
{
    TPipe pipe;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        TBufPool<TPosition::VECCALC> first;
        TBufPool<TPosition::VECCALC> second;
        pipe.InitBufPool(first, 128 * 1024);
        pipe.InitBufPool(second, 128 * 1024, first);
        Stream(first, x, y, tiles);
        first.Reset();
        PipeBarrier<PIPE_ALL>();
        Stream(second, x, y, tiles);
        PipeBarrier<PIPE_ALL>();
        pipe.Reset();
        Stream(pipe, x, y, tiles);
        PipeBarrier<PIPE_ALL>();
        pipe.Reset();
    }
}

// One buffer on the way in, through the vector pipe and on the way out.
KERNEL bound_queue(GM_ADDR x, GM_ADDR y, int tiles)
{
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, Std::make_tuple(1024, 64), Std::make_tuple(4096, 64));
    for (int tile = 0; tile < tiles; ++tile) {
        LocalTensor<int32_t> tensor = queue.AllocTensor<int32_t>();
        DataCopy(tensor, Global(x)[tile * 8], 8);
        queue.EnQue<TPosition::GM, TPosition::VECIN>(tensor);
        tensor = queue.DeQue<TPosition::GM, TPosition::VECIN, int32_t>();
        DataCopy(tensor[8], tensor, 8);
        queue.EnQue<TPosition::VECOUT, TPosition::GM>(tensor);
        tensor = queue.DeQue<TPosition::VECOUT, TPosition::GM, int32_t>();
        DataCopy(Global(y)[tile * 8], tensor[8], 8);
        queue.FreeTensor(tensor);
    }
}
