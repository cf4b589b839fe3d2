#include "register/op_impl_registry.h"

static ge::graphStatus InferLength(gert::InferShapeContext* context)
{
    *context->GetOutputShape(0) = {context->GetInputShape(0)->GetShapeSize() / *context->GetAttrs()->GetInt(0)};
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(UpperBound).InferShape(InferLength).PrivateAttr("_divisor", int64_t{1});
