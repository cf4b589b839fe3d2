// Shape and dtype inference of an elementwise operator: the output is like the inputs.
#pragma once

#include "log/log.h"
#include "register/op_impl_registry.h"

namespace Elementwise {

constexpr int64_t kUnknownDim = -1;
constexpr int64_t kUnknownRank = -2;

inline bool HasUnknownRank(const gert::Shape& shape)
{
    return shape.GetDimNum() == 1 && shape.GetDim(0) == kUnknownRank;
}

// Adds what `other` knows to `shape`; false if they contradict each other.
inline bool MergeShape(gert::Shape& shape, const gert::Shape& other)
{
    if (HasUnknownRank(shape) || HasUnknownRank(other)) {
        shape = HasUnknownRank(shape) ? other : shape;
        return true;
    }
    if (shape.GetDimNum() != other.GetDimNum()) {
        return false;
    }
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        if (shape.GetDim(axis) == kUnknownDim) {
            shape.SetDim(axis, other.GetDim(axis));
        } else if (other.GetDim(axis) != kUnknownDim && other.GetDim(axis) != shape.GetDim(axis)) {
            return false;
        }
    }
    return true;
}

inline ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    gert::Shape* output = context->GetOutputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, output);
    *output = gert::Shape({kUnknownRank});
    for (size_t index = 0; index < context->GetComputeNodeInputNum(); ++index) {
        const gert::Shape* input = context->GetInputShape(index);
        OP_CHECK_NULL_WITH_CONTEXT(context, input);
        OP_CHECK_IF(
            !MergeShape(*output, *input),
            OP_LOGE(context, "input %zu differs in shape from those before it; inputs are not broadcast", index),
            return ge::GRAPH_FAILED);
    }
    return ge::GRAPH_SUCCESS;
}

inline ge::graphStatus InferDataType(gert::InferDataTypeContext* context)
{
    return context->SetOutputDataType(0, context->GetInputDataType(0));
}

}  // namespace Elementwise
