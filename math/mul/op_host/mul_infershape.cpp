#include "broadcasting/infershape.h"

namespace ops {

IMPL_OP_INFERSHAPE(Mul).InferShape(Broadcasting::InferShape).InferDataType(Schedule::DataTypeOfFirstInput);

}  // namespace ops
