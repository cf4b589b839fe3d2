// A kernel's argument as a tensor.
#pragma once

#include "kernel_operator.h"

template <typename T>
AscendC::GlobalTensor<T> Global(GM_ADDR address, uint32_t offset = 0)
{
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ AscendC::PrimT<T>*>(address) + offset);
    return tensor;
}
