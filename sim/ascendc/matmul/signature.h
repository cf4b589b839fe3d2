// Matmul: what the template arguments of an object say, as a record.
#pragma once

#include "basic_api/tensor.h"
#include "matmul/static_tiling.h"

namespace opsim::mm {

struct Matrix {
    DType dtype;
    CubeFormat format;
    AscendC::TPosition position;
    bool isTrans;
    LayoutMode layout;
    bool ibShare;
};

enum class Policy : uint8_t { Plain, Upper, Lower, NBuffer33 };

using CopyOut = void (*)(const void* gm, const AscendC::LocalTensor<int8_t>& co1Local, const void* dataCopyOutParams,
                         const uint64_t tilingPtr, const uint64_t dataPtr);
using CopyIn = void (*)(const AscendC::LocalTensor<int8_t>& matrix, const void* gm, int row, int col, int rows,
                        int cols, const uint64_t tilingPtr, const uint64_t dataPtr);

struct Signature {
    Matrix a, b, c, bias;
    bool isSparse;
    Policy policy;
    MatmulApiStaticTiling constants;
    CopyOut copyOut;
    CopyIn copyA, copyB;
    bool isClient;  // in a mixed kernel, as opposed to a MatmulImpl
};

constexpr bool SharesBoth(const Signature& signature) { return signature.a.ibShare && signature.b.ibShare; }

constexpr bool IsQuantized(DType input, DType output)
{
    return output == DType::Int8 || (BitsOf(input) <= 8 && output == DType::Half);
}

}  // namespace opsim::mm
