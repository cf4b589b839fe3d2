// Writes: cores, UB bytes, parses, whether the bias is there for tiling and for the kernel, the sum of the listed
// tensors' first elements, the count of what tiling saw, and from element 8 on what it saw.
#include "echo_tiling.h"
#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void echo(GM_ADDR xs, GM_ADDR bias, GM_ADDR, GM_ADDR y, GM_ADDR workspace,
                                           GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    if (TILING_KEY_IS(7)) {
        ListTensorDesc list(xs);
        float sum = 0;
        GlobalTensor<float> global;
        for (uint32_t at = 0; at < list.GetSize(); ++at) {
            global.SetGlobalBuffer(list.GetDataPtr<float>(at));
            sum += global.GetValue(0);
        }
        TPipe pipe;
        TBuf<TPosition::VECCALC> buffer;
        pipe.InitBuffer(buffer, 32 * sizeof(float));
        LocalTensor<float> out = buffer.Get<float>();
        const float head[8] = {1.0F * data.chip.cores, 1.0F * data.chip.ubBytes, 1.0F * data.chip.parses,
                               1.0F * data.hasBias,    bias ? 1.0F : 0.0F,       sum,
                               1.0F * data.count};
        for (uint32_t at = 0; at < 32; ++at) {
            out.SetValue(at, at < 8 ? head[at] : data.seen[at - 8]);
        }
        PipeBarrier<PIPE_ALL>();
        global.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
        DataCopy(global, out, 32);
        global.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(workspace));
        DataCopy(global, out, 8);
    }
}
