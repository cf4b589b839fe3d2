#include "../op_kernel/reduce_sum_tiling_data.h"
#include "reduction/infershape.h"

namespace ops {

IMPL_OP_INFERSHAPE(CustomReduceSum)
    .InferShape(Reduction::InferShape<ReduceSumBuffers>)
    .InferDataType(Schedule::DataTypeOfFirstInput);

}  // namespace ops
