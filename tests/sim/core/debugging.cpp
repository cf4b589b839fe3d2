// Kernels for test_debugging.py.
#include "kernel_support.h"

KERNEL print_in_capitals() { PRINTF("%d, %.1f and %s\n", -3, half(1.5), "text"); }

KERNEL stamp(int64_t* clock)
{
    clock[0] = GetSystemCycle();
    PrintTimeStamp(65577);
    asc_time_stamp(11);
    clock[1] = GetSystemCycle();
}

KERNEL assert_small(int32_t* reached, int32_t value)
{
    assert(value < 10, "the value is %d\n", value);
    *reached = 1;
}

KERNEL debug_assert_small(int32_t* reached, int32_t value)
{
    ASCENDC_ASSERT(value < 10, { *reached = -1; });
    ASCENDC_DEBUG_ASSERT(value < 20, KERNEL_LOG(KERNEL_ERROR, "the value is %d", value));
    KERNEL_LOG(KERNEL_INFO, "the value is %d", ++*reached);
    ++*reached;
}

KERNEL dump_both(GM_ADDR x, int32_t way)
{
    Staging<> staging;
    staging.Load(x, 8);
    const auto* inUb = reinterpret_cast<__ubuf__ int32_t*>(staging.ub.GetPhyAddr());
    const auto* inMemory = reinterpret_cast<__gm__ int32_t*>(x) + 8;
    if (way == 0) {
        DumpTensor(staging.ub, 1, 8), DumpTensor(Global(x)[8], 2, 8);
    } else if (way == 1) {
        asc_dump_ubuf(inUb, 1, 8), asc_dump_gm(inMemory, 2, 8);
    } else {
        asc_dump(inUb, 1, 8), asc_dump(inMemory, 2, 8);
    }
}
