// total = scale * (the sum of xs) + bias, and negated = -total. For small tensors only.
#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"
#include "mix_tiling.h"

using namespace AscendC;

__aicore__ inline GlobalTensor<float> At(void* address)
{
    GlobalTensor<float> tensor;
    tensor.SetGlobalBuffer(static_cast<__gm__ float*>(address));
    return tensor;
}

extern "C" __global__ __aicore__ void mix(GM_ADDR xs, GM_ADDR bias, GM_ADDR, GM_ADDR total, GM_ADDR negated, GM_ADDR,
                                          GM_ADDR tiling)
{
    GET_TILING_DATA_WITH_STRUCT(MixTiling, data, tiling);
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 2048);
    const LocalTensor<float> sums = buffer.Get<float>();
    const LocalTensor<float> negatives = sums[256];
    ListTensorDesc list(xs);
    for (uint32_t element = 0; element < data.elements; ++element) {
        float sum = 0;
        for (uint32_t at = 0; at < list.GetSize(); ++at) {
            sum += At(list.GetDataPtr<float>(at)).GetValue(element);
        }
        sum = data.scale * sum + (bias ? At(bias).GetValue(element) : 0);
        sums.SetValue(element, sum);
        negatives.SetValue(element, -sum);
    }
    PipeBarrier<PIPE_ALL>();
    const DataCopyExtParams whole = {1, data.elements * 4, 0, 0, 0};
    DataCopyPad(At(total), sums, whole);
    DataCopyPad(At(negated), negatives, whole);
}
