// A plain entry with the name of a libm function. It writes facts about how it was compiled.
#include "kernel_operator.h"

static_assert(HIGH_PERFORMANCE == 1 && DETERMINISTIC_MODE == 0, "the toolkit's default modes");

__aicore__ inline int32_t KeyAtCompileTime()
{
#if TILING_KEY_VAR == 1002
    return 2;
#else
    return 1;
#endif
}

extern "C" __global__ __aicore__ void cbrt(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    static_assert(sizeof(DTYPE_X) > 1, "not for int8");
    GET_TILING_DATA(data, tiling);
    AscendC::GlobalTensor<int32_t> facts;
    facts.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(y));
    facts.SetValue(0, sizeof(DTYPE_X));
#if ORIG_DTYPE_X == DT_FLOAT16 && FORMAT_X == FORMAT_ND
    facts.SetValue(1, 16);
#else
    facts.SetValue(1, 32);
#endif
    if (TILING_KEY_IS(1001)) {
        facts.SetValue(2, 10 + KeyAtCompileTime());
    } else if (TILING_KEY_IS(1002)) {
        facts.SetValue(2, 20 + KeyAtCompileTime());
    }
    facts.SetValue(3, data.length);
}

#ifndef ASCENDC_CPU_DEBUG
void cbrt_do(uint32_t blocks, void* stream, uint8_t* x, uint8_t* y, uint8_t* workspace, uint8_t* tiling)
{
    cbrt<<<blocks, nullptr, stream>>>(x, y, workspace, tiling);
}
#endif
