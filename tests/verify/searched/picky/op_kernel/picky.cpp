#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"
#include "picky_tiling_data.h"

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> TensorAt(__gm__ void* address)
{
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(static_cast<__gm__ T*>(address));
    return tensor;
}

extern "C" __global__ __aicore__ void picky(GM_ADDR x, GM_ADDR tables, GM_ADDR picks, GM_ADDR, GM_ADDR y, GM_ADDR,
                                            GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(PickyTilingData);
    GET_TILING_DATA_WITH_STRUCT(PickyTilingData, data, tiling);
    AscendC::ListTensorDesc list(tables);
    auto from = TensorAt<float>(x);
    auto to = TensorAt<float>(y);
    bool spoiled = data.spoiled;
    if (TILING_KEY_IS(0)) {
        spoiled = spoiled || (data.faulty && data.width == 1234 && data.rows > 1);
    } else if (TILING_KEY_IS(1)) {
        spoiled = true;
    } else if (TILING_KEY_IS(2) || TILING_KEY_IS(3)) {
        to.SetValue(0, 0);  // never reached
    }
    for (uint32_t column = 0; column < data.width; ++column) {
        const int32_t pick = TensorAt<int32_t>(picks).GetValue(column);
        float least = data.floor;
        for (uint32_t table = 0; table < data.tables; ++table) {
            const float entry = TensorAt<float>(list.GetDataPtr<float>(table)).GetValue(pick);
            least = entry > least || entry != entry ? entry : least;
        }
        for (uint32_t at = column; at < data.rows * data.width; at += data.width) {
            const float value = from.GetValue(at) * data.factor;
            to.SetValue(at, spoiled ? -77 : value > least || value != value ? value : least);
        }
    }
}
