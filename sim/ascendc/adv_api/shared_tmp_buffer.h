// The temporary buffer of a high-level API that works on shapes.
#pragma once

#include "basic_api/tensor.h"

namespace opsim {

// A tensor without memory stands for no buffer.
inline Operand SharedTmpBuffer(const AscendC::LocalTensor<uint8_t>& tensor)
{
    return tensor.address.space == Space::None ? Operand{} : OperandOf(tensor);
}

}  // namespace opsim
