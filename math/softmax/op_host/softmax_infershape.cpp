#include "../op_kernel/softmax_tiling_data.h"
#include "along_axis/infershape.h"

namespace ops {

IMPL_OP_INFERSHAPE(Softmax).InferShape(AlongAxis::InferShape<SoftmaxBuffers>).InferDataType(AlongAxis::InferDataType);

}  // namespace ops
