#include "broadcasting/infershape.h"

namespace ops {

IMPL_OP_INFERSHAPE(Less).InferShape(Broadcasting::InferShape).InferDataType(Broadcasting::DataTypeIs<ge::DT_BOOL>);

}  // namespace ops
