#include "schedule/infershape.h"

namespace ops {
IMPL_OP_INFERSHAPE(Sigmoid).InferShape(Schedule::ShapeOfFirstInput).InferDataType(Schedule::DataTypeOfFirstInput);
}  // namespace ops
