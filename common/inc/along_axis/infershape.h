// Shape and dtype inference of an operator along an axis: the output is like the first input.
#pragma once

#include "along_axis/arguments.h"

namespace AlongAxis {

template <typename Buffers>
ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    const gert::Shape* shapes[Buffers::kInputs + Buffers::kWeights];
    for (uint32_t index = 0; index < Buffers::kInputs + Buffers::kWeights; ++index) {
        shapes[index] = context->GetInputShape(index);
        OP_CHECK_NULL_WITH_CONTEXT(context, shapes[index]);
    }
    const bool fits = Schedule::HasUnknownRank(*shapes[0]) || CheckedAxis<Buffers>(context, shapes) != kRefused;
    return fits ? Schedule::ShapeOfFirstInput(context) : ge::GRAPH_FAILED;
}

constexpr auto InferDataType = Schedule::DataTypeOfFirstInput;

}  // namespace AlongAxis
