#include "maximum.h"
#include "maximum_tiling_key.h"

template <uint32_t schedule>
__global__ __aicore__ void maximum(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, [[maybe_unused]] GM_ADDR workspace,
                                   GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(MaximumBuffers::TilingData);
    GET_TILING_DATA_WITH_STRUCT(MaximumBuffers::TilingData, tilingData, tiling);
    Broadcasting::Loop<MaximumBuffers, MaximumFormula, DTYPE_X1, DTYPE_X2, DTYPE_Y> op;
    op.Init({x1, x2, y}, tilingData);
    op.Process();
}
