#include "../op_kernel/careless_tiling_data.h"
#include "register/op_impl_registry.h"

// Not static, so that a second operator with the same helper cannot be linked with this one.
ge::graphStatus TileMatrix(gert::TilingContext* context)
{
    const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
    context->GetTilingData<CarelessTilingData>()->total = shape.GetShapeSize();
    context->SetBlockDim(1);
    const bool isMatrix = shape.GetDimNum() == 2 && context->GetInputDesc(0)->GetStorageFormat() == ge::FORMAT_ND;
    return isMatrix && shape.GetShapeSize() < INT32_MAX ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

IMPL_OP_OPTILING(Careless).Tiling(TileMatrix);
