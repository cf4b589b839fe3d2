// y = x * scale + bias + the sum of terms + shifts[0]; total += x; copies = more_inputs.
#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"
#include "mixed_tiling_data.h"

template <typename T = DTYPE_X>
__aicore__ inline AscendC::GlobalTensor<T> At(__gm__ void* address)
{
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(static_cast<__gm__ T*>(address));
    return tensor;
}

extern "C" __global__ __aicore__ void mixed(GM_ADDR x, GM_ADDR bias, GM_ADDR moreInputs, GM_ADDR scale, GM_ADDR terms,
                                            GM_ADDR shifts, GM_ADDR total, GM_ADDR y, GM_ADDR facts, GM_ADDR totalOut,
                                            GM_ADDR copies, GM_ADDR, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(MixedTiling);
    GET_TILING_DATA_WITH_STRUCT(MixedTiling, data, tiling);
    DTYPE_X constant = At<int64_t>(shifts).GetValue(0);
    for (int64_t index = 0; index < data.termCount; ++index) {
        constant += At(terms).GetValue(index);
    }
    AscendC::ListTensorDesc sources(moreInputs);
    AscendC::ListTensorDesc targets(copies);
    for (int64_t index = 0; index < data.length; ++index) {
        const DTYPE_X value = At(x).GetValue(index);
        At(y).SetValue(index, value * At(scale).GetValue(0) + (data.hasBias ? At(bias).GetValue(index) : 0) + constant);
        At(totalOut).SetValue(index, At(total).GetValue(index) + value);
        for (uint32_t member = 0; member < targets.GetSize(); ++member) {
            At(targets.GetDataPtr<DTYPE_X>(member))
                .SetValue(index, At(sources.GetDataPtr<DTYPE_X>(member)).GetValue(index));
        }
    }
    for (int index = 0; index < MixedTiling::kFactCount; ++index) {
        At<float>(facts).SetValue(index, data.facts[index]);
    }
}
