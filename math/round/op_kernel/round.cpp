#include "round.h"
#include "round_tiling_key.h"

template <uint32_t schedule>
__global__ __aicore__ void round(GM_ADDR x, GM_ADDR y, [[maybe_unused]] GM_ADDR workspace, GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(RoundTilingData);
    GET_TILING_DATA_WITH_STRUCT(RoundTilingData, tilingData, tiling);
    Elementwise::Loop<DTYPE_Y, RoundBuffers, NsRound::Formula> op;
    op.Init({x}, y, tilingData.schedule);
    op.Process({tilingData.scale, tilingData.toTens != 0});
}
