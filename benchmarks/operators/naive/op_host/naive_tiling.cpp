#include "../op_kernel/naive_tiling_data.h"
#include "register/op_impl_registry.h"

static ge::graphStatus Tile(gert::TilingContext* context)
{
    const gert::RuntimeAttrs* attributes = context->GetAttrs();
    *context->GetTilingData<NaiveTilingData>() = {context->GetInputShape(0)->GetStorageShape().GetShapeSize(),
                                                  *attributes->GetInt(0), *attributes->GetBool(1)};
    context->SetBlockDim(40);
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Naive).Tiling(Tile);
