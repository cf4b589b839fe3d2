#include "broadcasting/infershape.h"

namespace ops {

IMPL_OP_INFERSHAPE(Maximum).InferShape(Broadcasting::InferShape).InferDataType(Schedule::DataTypeOfFirstInput);

}  // namespace ops
