#include "kernel_operator.h"
#include "tiling/platform/platform_ascendc.h"

extern __gm__ int offset;
__aicore__ int Formula(int x);

__global__ __vector__ void fill(__gm__ int* y, int cores)
{
    y[0] = Formula(FIRST) + offset;
    y[1] = cores;
}

void Fill(int* y, void* stream)
{
    fill<<<1, nullptr, stream>>>(y, platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv());
}
