// Shape and dtype inference of an elementwise operator: the output is like the inputs.
#pragma once

#include "schedule/infershape.h"

namespace Elementwise {

using Schedule::HasUnknownRank;
using Schedule::kUnknownDim;
using Schedule::kUnknownRank;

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

inline constexpr auto InferDataType = Schedule::DataTypeOfFirstInput;

}  // namespace Elementwise
