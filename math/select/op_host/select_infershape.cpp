#include "broadcasting/infershape.h"

namespace ops {

IMPL_OP_INFERSHAPE(CustomSelect).InferShape(Broadcasting::InferShape).InferDataType(Broadcasting::DataTypeOfInput<1>);

}  // namespace ops
