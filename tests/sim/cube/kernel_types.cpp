// Kernels that state their type, others from whose code it follows, which are never run, and what cube cores print.
#include "kernel_operator.h"

using namespace AscendC;

#define KERNEL(qualifier, name) extern "C" __global__ qualifier void name()

__aicore__ inline void Tell()
{
#if defined(SPLIT_CORE_CUBE) && defined(__DAV_C220_CUBE__) && !defined(SPLIT_CORE_VEC) && !defined(__DAV_C220_VEC__)
    static_assert(g_coreType == AIC);
#else
    static_assert(g_coreType == AIV);
#endif
    if ASCEND_IS_AIC {
        printf("c");
    }
    if ASCEND_IS_NOT_AIV {
        printf("C");
    }
    if ASCEND_IS_AIV {
        printf("v");
    }
    if ASCEND_IS_NOT_AIC {
        printf("V");
    }
}

#define VECTOR_CORES 2
KERNEL(__vector__, vector) { Tell(); }
KERNEL(__cube__ __aicore__, cube) { Tell(); }
KERNEL(__mix__(0, 1), mix_0_1) { Tell(); }
KERNEL(__mix__(1, 0), mix_1_0) { Tell(); }
KERNEL(__mix__(1, 1), mix_1_1) { Tell(); }
KERNEL(__schedmode__(1) __mix__(1, VECTOR_CORES), mix_1_2) { Tell(); }
KERNEL(__aicore__, untyped) { Tell(); }

KERNEL(__aicore__, by_key)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
    KERNEL_TASK_TYPE(1, KERNEL_TYPE_AIC_ONLY);
    if ASCEND_IS_AIC {
        KERNEL_TASK_TYPE(2, KERNEL_TYPE_MIX_AIC_1_1);
    }
    Tell();
}

__aicore__ __inline__ void Multiply()
{
    Mmad(LocalTensor<float>(), LocalTensor<half>(), LocalTensor<half>(), MmadParams());
}

KERNEL(__aicore__, multiplies)
{
    TPipe pipe;
    Multiply();
}

KERNEL(__aicore__, multiplies_on_cube_cores)
{
    TPipe pipe;
    if ASCEND_IS_AIV {
        return;
    }
    Multiply();
}

KERNEL(__aicore__, multiplies_and_fills)
{
    Multiply();
    Duplicate(LocalTensor<float>(), 0.0F, 8);
}

KERNEL(__aicore__, multiplies_and_copies)
{
#ifdef __DAV_C220_CUBE__
    Multiply();
#else
    DataCopy(GlobalTensor<float>(), LocalTensor<float>(), 8);
#endif
}

extern "C" __global__ __mix__(1, 1) void dumps(GM_ADDR x, uint32_t fault)
{
    GlobalTensor<half> given;
    given.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(x));
    const LocalTensor<half> loaded(TPosition::A1, 512, 256), left(TPosition::A2, 0, 256), right(TPosition::B2, 0, 256);
    const LocalTensor<float> product(TPosition::CO1, 1024, 256);
    DataCopy(loaded, given, 256);
    DumpTensor(loaded, 1, 2);
    asc_dump_l1buf(reinterpret_cast<__cbuf__ half*>(loaded.GetPhyAddr(16)), 2, 2);
    LoadData(left, loaded, LoadData2DParams{0, 1, 0, 0, 0, false, 0});
    LoadData(right, loaded, LoadData2DParams{0, 1, 0, 0, 0, false, 0});
    PipeBarrier<PIPE_ALL>();
    Mmad(product, left, right, MmadParams{16, 16, 16, 0, false, true});
    asc_dump_cbuf(reinterpret_cast<__cc__ float*>(product.GetPhyAddr()), 3, 2);  // multiplied
    asc_dump(reinterpret_cast<__cc__ float*>(product.GetPhyAddr(16)), 4, 2);
    if ASCEND_IS_AIC {
        fault == 1 ? DumpTensor(left, 5, 2) : ascendc_assert(fault == 0, "on a cube core");
    }
}

KERNEL(__cube__, constants)
{
    static constexpr uint8_t kBytes[] = {0, 0, 0xC0, 0x3F};
    constexpr float kNumber = convert_from_bytes<float>(kBytes);
    printf("%.1f %lu %lu %lu %lu %lu %lu", kNumber, ASC_UB_SIZE, ASC_L1_SIZE, ASC_L0A_SIZE, ASC_L0B_SIZE, ASC_L0C_SIZE,
           ASC_BT_SIZE);
}
