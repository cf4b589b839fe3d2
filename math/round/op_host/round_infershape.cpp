#include "elementwise/infershape.h"

namespace ops {

IMPL_OP_INFERSHAPE(Round).InferShape(Elementwise::InferShape).InferDataType(Elementwise::InferDataType);

}  // namespace ops
