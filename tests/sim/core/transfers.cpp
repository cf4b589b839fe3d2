// Kernels for test_transfers.py.
#include "kernel_support.h"

// Two bursts of 12 bytes. In the UB each has one element of padding before it and two after, and a block between them.
KERNEL pad_in(GM_ADDR x, GM_ADDR ub, uint32_t width)
{
    Staging<uint8_t> staging;
    staging.Load(ub, 96);
    auto* to = reinterpret_cast<__ubuf__ uint8_t*>(staging.ub.GetPhyAddr());
    set_mov_pad_val(width == 1 ? 0x7A : 0x7A7B7C7D);
    if (width == 1) {
        copy_gm_to_ubuf_align_b8(to, x, 0, 2, 12, 1, 2, 4, 1);
    } else {
        copy_gm_to_ubuf_align_b32(to, x, 0, 2, 12, 1, 2, 4, 1);
    }
    staging.Store(ub, 96);
}

// Two bursts, with a block between them in the UB and 4 bytes in memory.
KERNEL pad_out(GM_ADDR ub, GM_ADDR y, uint32_t width)
{
    Staging<uint8_t> staging;
    staging.Load(ub, 96);
    auto* from = reinterpret_cast<__ubuf__ uint8_t*>(staging.ub.GetPhyAddr());
    if (width == 1) {
        copy_ubuf_to_gm_align_b8(y, from, 0, 2, 3, 0, 0, 1, 4);
    } else {
        copy_ubuf_to_gm_align_b32(y, from, 0, 2, 12, 0, 0, 1, 4);
    }
}

KERNEL copy_enhanced(GM_ADDR x, GM_ADDR y)
{
    Staging staging;
    DataCopyEnhancedParams enhanced;
    enhanced.blockMode = BlockMode::BLOCK_MODE_MATRIX;
    DataCopy(staging.ub, Global(x), DataCopyParams{2, 1, 1, 0}, enhanced);
    staging.Store(y, 16);
}

KERNEL fill_rows(GM_ADDR y, uint32_t count)
{
    GlobalTensor<float> rows = Global<float>(y)[GetBlockIdx() * 3 * 64];
    Fill(rows, count, static_cast<float>(GetBlockIdx()));
    InitOutput(rows[64], count, 2.5F);
    InitOutput(rows[128], count);
}

KERNEL copy_with_cache_hint(GM_ADDR x, GM_ADDR y, bool usesCache)
{
    Staging staging;
    GlobalTensor<int32_t> input = Global(x);
    input.SetL2CacheHint(usesCache ? CacheMode::CACHE_MODE_NORMAL : CacheMode::CACHE_MODE_DISABLE);
    DataCopy(staging.ub, input[8], 8);
    staging.Store(y, 8);
}

// The copy reads what the scalar unit wrote.
KERNEL flush_then_copy(GM_ADDR x, GM_ADDR y, bool ofGlobalMemory)
{
    Staging staging;
    GlobalTensor<int32_t> input = Global(x);
    input.SetValue(0, 7);
    if (ofGlobalMemory) {
        DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(input);
    } else {
        DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_UB>(input);
    }
    PipeBarrier<PIPE_ALL>();
    staging.Load(x, 8);
    staging.Store(y, 8);
}

enum Order { kNone, kIntrinsics, kQueSync };

// Between a copy in and a copy out come all the calls that neither change data nor order pipes.
KERNEL copy_through(GM_ADDR x, GM_ADDR y, Order order)
{
    Staging staging;
    DataCopy(staging.ub, Global(x), 8);
    WaitPreTaskEnd();
    MetricsProfStart();
    asc_prof_start();
    TRACE_START(0x2);
    ICachePreLoad(2);
    DataCachePreload(Global<uint64_t>(x), int64_t{0});
    Barrier();
    DataSyncBarrier<MemDsbT::DDR>();
    TRACE_STOP(0x2);
    asc_prof_stop();
    MetricsProfStop();
    SetNextTaskStart();
    if (order == kIntrinsics) {
        set_flag(PIPE_MTE2, PIPE_MTE3, EVENT_ID3);
        WaitFlag<HardEvent::MTE2_MTE3>(EVENT_ID3);
    } else if (order == kQueSync) {
        SetFlag<HardEvent::MTE2_MTE3>(5);
        TQueSync<PIPE_MTE2, PIPE_MTE3>().WaitFlag(5);
    }
    DataCopy(Global(y), staging.ub, 8);
}
