#include "../op_kernel/scaler_tiling_data.h"
#include "register/op_impl_registry.h"

static ge::graphStatus InferDataType(gert::InferDataTypeContext* context)
{
    const auto named = static_cast<ge::DataType>(*context->GetAttrs()->GetInt(2));
    switch (Fault{*context->GetAttrs()->GetInt(0)}) {
        case Fault::InfersInt32: return context->SetOutputDataType(0, ge::DT_INT32);
        case Fault::InfersNothing: return ge::GRAPH_SUCCESS;
        case Fault::InfersFloat16ForFloat32:
            return context->SetOutputDataType(0, named == ge::DT_FLOAT ? ge::DT_FLOAT16 : named);
        default: return context->SetOutputDataType(0, named);
    }
}

IMPL_OP(Scaler).InferDataType(InferDataType);
