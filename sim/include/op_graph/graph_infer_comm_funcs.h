// Dtype inference that many operators share.
#pragma once

#include "exe_graph/runtime/infer_shape_context.h"
#include "log/log.h"

namespace ops {

template <size_t kOutput = 0, size_t kInput = 0>
ge::graphStatus InferDataTypeOutputSameAsInput(gert::InferDataTypeContext* context)
{
    return context->SetOutputDataType(kOutput, context->GetInputDataType(kInput));
}

}  // namespace ops
