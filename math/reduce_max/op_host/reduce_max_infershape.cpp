#include "../op_kernel/reduce_max_tiling_data.h"
#include "reduction/infershape.h"

namespace ops {

IMPL_OP_INFERSHAPE(CustomReduceMax)
    .InferShape(Reduction::InferShape<ReduceMaxBuffers>)
    .InferDataType(Schedule::DataTypeOfFirstInput);

}  // namespace ops
