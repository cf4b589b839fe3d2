// Shapes that a graph does not know yet, and the inference of an output that is like the first input.
#pragma once

#include "log/log.h"
#include "register/op_impl_registry.h"

namespace Schedule {

constexpr int64_t kUnknownDim = -1;
constexpr int64_t kUnknownRank = -2;

inline bool HasUnknownRank(const gert::Shape& shape)
{
    return shape.GetDimNum() == 1 && shape.GetDim(0) == kUnknownRank;
}

inline ge::graphStatus ShapeOfFirstInput(gert::InferShapeContext* context)
{
    const gert::Shape* input = context->GetInputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, input);
    gert::Shape* output = context->GetOutputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, output);
    *output = *input;
    return ge::GRAPH_SUCCESS;
}

inline ge::graphStatus DataTypeOfFirstInput(gert::InferDataTypeContext* context)
{
    return context->SetOutputDataType(0, context->GetInputDataType(0));
}

}  // namespace Schedule
