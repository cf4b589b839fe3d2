#include "reduce_sum.h"
#include "reduce_sum_tiling_key.h"

template <uint32_t schedule>
__global__ __aicore__ void reduce_sum(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
    REGISTER_TILING_DEFAULT(Reduction::TilingData);
    GET_TILING_DATA_WITH_STRUCT(Reduction::TilingData, tilingData, tiling);
    ReduceSumKernel op;
    op.Init({x}, y, workspace, tilingData);
    op.Process();
}
