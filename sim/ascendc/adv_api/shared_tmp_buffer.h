// The temporary buffer of a high-level API that works on shapes.
#pragma once

#include "basic_api/tensor.h"

namespace opsim {

// An empty tensor stands for no buffer: the size queries answer 0 for some shapes.
inline Operand SharedTmpBuffer(const AscendC::LocalTensor<uint8_t>& tensor)
{
    return tensor.GetSize() == 0 ? Operand{} : OperandOf(tensor);
}

}  // namespace opsim
