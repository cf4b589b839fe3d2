#include "../op_kernel/mat_mul_tiling_data.h"
#include "product/infershape.h"

namespace ops {

IMPL_OP_INFERSHAPE(MatMul).InferShape(Product::InferShape<MatMulBuffers>).InferDataType(Product::InferDataType);

}  // namespace ops
