// Shape and dtype inference of a matrix product.
#pragma once

#include "product/shapes.h"

namespace Product {

template <typename Buffers>
ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    Lengths lengths;
    if (ReadLengths<Buffers>(context, lengths) != ge::GRAPH_SUCCESS) {
        return ge::GRAPH_FAILED;
    }
    gert::Shape* output = context->GetOutputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, output);
    *output = gert::Shape({lengths.m, lengths.n});
    return ge::GRAPH_SUCCESS;
}

inline constexpr auto InferDataType = Schedule::DataTypeOfFirstInput;

}  // namespace Product
