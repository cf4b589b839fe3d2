#include "kernel_operator.h"

struct CastTiling {
    int64_t length;
};

extern "C" __global__ __aicore__ void cast(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(CastTiling);
    GET_TILING_DATA_WITH_STRUCT(CastTiling, data, tiling);
    AscendC::GlobalTensor<uint16_t> source;
    AscendC::GlobalTensor<uint32_t> target;
    source.SetGlobalBuffer(reinterpret_cast<__gm__ uint16_t*>(x));
    target.SetGlobalBuffer(reinterpret_cast<__gm__ uint32_t*>(y));
    if (data.length == 1) {  // shows a test where the workspace is
        AscendC::GlobalTensor<uint16_t> scratch;
        scratch.SetGlobalBuffer(reinterpret_cast<__gm__ uint16_t*>(workspace));
        scratch.SetValue(0, source.GetValue(0));
    }
    for (int64_t index = 0; index < data.length; ++index) {
        target.SetValue(index, source.GetValue(index));
    }
}
