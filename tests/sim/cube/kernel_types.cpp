// Kernels that state their type, and others from whose code it follows. The latter are compiled and never run.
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
