#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"
#include "mixer_tiling_data.h"

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> TensorAt(__gm__ void* address)
{
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(static_cast<__gm__ T*>(address));
    return tensor;
}

extern "C" __global__ __aicore__ void mixer(GM_ADDR parts, GM_ADDR bias, GM_ADDR weight, GM_ADDR, GM_ADDR total,
                                            GM_ADDR positive, GM_ADDR, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(MixerTilingData);
    GET_TILING_DATA_WITH_STRUCT(MixerTilingData, data, tiling);
    AscendC::ListTensorDesc list(parts);
    for (uint32_t index = 0; index < data.size; ++index) {
        float sum = 0;
        for (uint32_t part = 0; part < data.partCount; ++part) {
            sum += TensorAt<float>(list.GetDataPtr<float>(part)).GetValue(index);
        }
        sum = sum * TensorAt<float>(weight).GetValue(0) * data.gain + data.shift;
        if (data.biasSign != 0) {
            sum += data.biasSign * TensorAt<float>(bias).GetValue(index);
        }
        TensorAt<float>(total).SetValue(index, data.sign * sum);
        TensorAt<uint8_t>(positive).SetValue(index, TensorAt<float>(list.GetDataPtr<float>(0)).GetValue(index) > 0);
    }
}
