#include "register/op_impl_registry.h"

namespace ops {

// Sleep has no outputs, but a graph refuses a node without shape inference.
static ge::graphStatus InferSleepShape(gert::InferShapeContext*) { return ge::GRAPH_SUCCESS; }

IMPL_OP_INFERSHAPE(Sleep).InferShape(InferSleepShape);

}  // namespace ops
