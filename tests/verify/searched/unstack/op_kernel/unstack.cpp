#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"
#include "unstack_tiling_data.h"

extern "C" __global__ __aicore__ void unstack(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(UnstackTilingData);
    GET_TILING_DATA_WITH_STRUCT(UnstackTilingData, data, tiling);
    AscendC::ListTensorDesc list(y);
    for (int64_t at = 0; at < data.rows * data.width; ++at) {
        list.GetDataPtr<float>(at / data.width)[at % data.width] = reinterpret_cast<__gm__ float*>(x)[at];
    }
}
