// Shape and dtype inference of a broadcasting operator: each output has the shape to which the inputs broadcast.
#pragma once

#include <algorithm>

#include "schedule/infershape.h"

namespace Broadcasting {

// Shapes are aligned at their ends, so axes count from the innermost.
inline int64_t LengthFromEnd(const gert::Shape& shape, size_t axis)
{
    return axis < shape.GetDimNum() ? shape.GetDim(shape.GetDimNum() - 1 - axis) : 1;
}

// An unknown length must turn out to be 1 or the other length, so any known length but 1 decides.
inline ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    gert::Shape all;
    bool rankKnown = true;
    for (size_t index = 0; index < context->GetComputeNodeInputNum(); ++index) {
        const gert::Shape* input = context->GetInputShape(index);
        OP_CHECK_NULL_WITH_CONTEXT(context, input);
        rankKnown = rankKnown && !Schedule::HasUnknownRank(*input);
        const gert::Shape before = all;
        all.SetDimNum(std::max(before.GetDimNum(), input->GetDimNum()));
        for (size_t axis = 0; rankKnown && axis < all.GetDimNum(); ++axis) {
            const int64_t known = LengthFromEnd(before, axis), own = LengthFromEnd(*input, axis);
            const bool yields = known == 1 || (known == Schedule::kUnknownDim && own != 1);
            OP_CHECK_IF(
                !yields && own != known && own != 1 && own != Schedule::kUnknownDim,
                OP_LOGE(context, "the inputs do not broadcast: axis -%zu has length %ld in input %zu and %ld before it",
                        axis + 1, own, index, known),
                return ge::GRAPH_FAILED);
            all.SetDim(all.GetDimNum() - 1 - axis, yields ? own : known);
        }
    }
    for (size_t index = 0; index < context->GetComputeNodeOutputNum(); ++index) {
        gert::Shape* output = context->GetOutputShape(index);
        OP_CHECK_NULL_WITH_CONTEXT(context, output);
        *output = rankKnown ? all : gert::Shape({Schedule::kUnknownRank});
    }
    return ge::GRAPH_SUCCESS;
}

template <size_t kInput>
ge::graphStatus DataTypeOfInput(gert::InferDataTypeContext* context)
{
    return context->SetOutputDataType(0, context->GetInputDataType(kInput));
}

template <ge::DataType kDtype>
ge::graphStatus DataTypeIs(gert::InferDataTypeContext* context)
{
    return context->SetOutputDataType(0, kDtype);
}

}  // namespace Broadcasting
