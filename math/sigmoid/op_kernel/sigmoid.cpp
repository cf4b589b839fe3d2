#include "sigmoid.h"
#include "sigmoid_tiling_key.h"

template <uint32_t schedule>
__global__ __aicore__ void sigmoid(GM_ADDR x, GM_ADDR y, [[maybe_unused]] GM_ADDR workspace, GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(Elementwise::TilingData);
    GET_TILING_DATA_WITH_STRUCT(Elementwise::TilingData, tilingData, tiling);
    Elementwise::Loop<DTYPE_Y, SigmoidBuffers, SigmoidFormula> op;
    op.Init({x}, y, tilingData);
    op.Process();
}
