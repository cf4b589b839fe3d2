#include "sleep.h"
#include "sleep_tiling_data.h"
#include "sleep_tiling_key.h"

template <uint32_t schedule>
__global__ __aicore__ void sleep([[maybe_unused]] GM_ADDR workspace, GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(SleepTilingData);
    GET_TILING_DATA_WITH_STRUCT(SleepTilingData, tilingData, tiling);
    NsSleep::Spin(tilingData.ticks);
}
