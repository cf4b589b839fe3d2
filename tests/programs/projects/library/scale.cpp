#include "kernel_operator.h"
#include "scale_tiling.h"

enum class Sign : int8_t { Plus = 1, Minus = -1 };

extern "C" __global__ __aicore__ void scale(GM_ADDR data, Sign sign, GM_ADDR workspace, const ScaleTiling tiling)
{
    auto* values = reinterpret_cast<__gm__ float*>(data);
    for (int index = 0; index < tiling.count; ++index) {
        values[index] *= tiling.factor * static_cast<int>(sign);
    }
    workspace[0] = AscendC::GetUserWorkspace(nullptr) == workspace ? DT_INT32 : 0;
}

void ScaleWithChevrons(void* stream, void* data, void* workspace, ScaleTiling* tiling)
{
    scale<<<1, nullptr, stream>>>(data, Sign::Plus, workspace, tiling);
}
