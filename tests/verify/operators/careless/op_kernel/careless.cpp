#include "careless_tiling_data.h"
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void careless(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(CarelessTilingData);
    GET_TILING_DATA_WITH_STRUCT(CarelessTilingData, data, tiling);
    constexpr uint64_t kTile = 4000;
    TPipe pipe;
    GlobalTensor<half> global[3];
    TBuf<TPosition::VECCALC> buffers[3];
    GM_ADDR addresses[] = {x, y, z};
    for (int index = 0; index < 3; ++index) {
        global[index].SetGlobalBuffer(reinterpret_cast<__gm__ half*>(addresses[index]));
        pipe.InitBuffer(buffers[index], kTile * sizeof(half));
    }
    for (uint64_t done = 0; done < data.total; done += kTile) {
        const uint32_t count = data.total - done < kTile ? data.total - done : kTile;
        const DataCopyExtParams elements{1, count * 2, 0, 0, 0};
        DataCopyPad(buffers[0].Get<half>(), global[0][done], elements, {});
        DataCopyPad(buffers[1].Get<half>(), global[1][done], elements, {});
        PipeBarrier<PIPE_ALL>();
        Add(buffers[2].Get<half>(), buffers[0].Get<half>(), buffers[1].Get<half>(), count);
        PipeBarrier<PIPE_ALL>();
        DataCopyPad(global[2][done], buffers[2].Get<half>(), elements);
    }
}
