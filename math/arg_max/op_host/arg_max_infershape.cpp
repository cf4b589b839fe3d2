#include "../op_kernel/arg_max_tiling_data.h"
#include "reduction/infershape.h"

namespace ops {

IMPL_OP_INFERSHAPE(ArgMax).InferShape(Reduction::InferShape<ArgMaxBuffers>).InferDataType(Reduction::IndexDataType);

}  // namespace ops
