#include "../op_kernel/cumsum_tiling_data.h"
#include "along_axis/infershape.h"

namespace ops {
IMPL_OP_INFERSHAPE(CustomCumsum)
    .InferShape(AlongAxis::InferShape<CumsumBuffers>)
    .InferDataType(AlongAxis::InferDataType);
}  // namespace ops
