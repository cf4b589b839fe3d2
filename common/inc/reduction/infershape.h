// Shape and dtype inference of a reduction.
#pragma once

#include "elementwise/infershape.h"
#include "reduction/axes.h"
#include "schedule/infershape.h"

namespace Reduction {

template <typename Buffers>
ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    gert::Shape* output = context->GetOutputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, output);
    OP_CHECK_NULL_WITH_CONTEXT(context, context->GetAttrs());
    // Either leaves the inputs' one shape in the output.
    ge::graphStatus status = ge::GRAPH_SUCCESS;
    if constexpr (Buffers::kInputs == 1) {
        status = Schedule::ShapeOfFirstInput(context);
    } else {
        status = Elementwise::InferShape(context);
    }
    const gert::Shape input = *output;
    const std::vector<int64_t> dims = DimsOf<Buffers>(*context->GetAttrs());
    const bool keep = *context->GetAttrs()->GetBool(1);
    if (status == ge::GRAPH_SUCCESS && !(Schedule::HasUnknownRank(input) && (keep || !dims.empty()))) {
        const Axes axes = AxesOf<Buffers>(input, dims);
        OP_CHECK_IF(!axes.fault.empty(), OP_LOGE(context, "%s", axes.fault.c_str()), return ge::GRAPH_FAILED);
        output->SetDimNum(0);
        for (size_t axis = 0; axis < input.GetDimNum(); ++axis) {
            if (keep || !axes.reduced[axis]) {
                output->AppendDim(axes.reduced[axis] ? 1 : input.GetDim(axis));
            }
        }
    }
    return status;
}

inline ge::graphStatus IndexDataType(gert::InferDataTypeContext* context)
{
    return context->SetOutputDataType(0, ge::DT_INT64);
}

}  // namespace Reduction
