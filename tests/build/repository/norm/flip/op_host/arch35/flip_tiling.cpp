#include "register/op_impl_registry.h"

IMPL_OP_OPTILING(Flip).Tiling([](gert::TilingContext*) { return ge::GRAPH_FAILED; });
