#include "../norm_common/reverse.h"

extern "C" __global__ __aicore__ void mirror(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(ReverseTiling);
    GET_TILING_DATA(data, tiling);
    Reverse(x, y, data);
}
