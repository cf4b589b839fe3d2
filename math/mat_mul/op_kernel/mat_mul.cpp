#include "mat_mul.h"
#include "mat_mul_tiling_key.h"

template <uint32_t schedule>
__global__ __aicore__ void mat_mul(GM_ADDR x1, GM_ADDR x2, GM_ADDR bias, GM_ADDR y, [[maybe_unused]] GM_ADDR workspace,
                                   GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
    REGISTER_TILING_DEFAULT(Product::TilingData);
    GET_TILING_DATA_WITH_STRUCT(Product::TilingData, tilingData, tiling);
    MatMulKernel<DTYPE_X1> op;
    op.Init(x1, x2, bias, y, tilingData);
    op.Process();
}
