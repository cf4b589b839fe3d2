// Includes its own header by the path that it would have in upstream's repository.
#include "experimental/math/typed/op_kernel/typed_tiling_key.h"
#include "register/op_impl_registry.h"

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext* context)
{
    context->GetTilingData<TypedTilingData>()->value = FROM_TARGET_OPTIONS;
    const uint64_t mode = context->GetInputShape(0)->GetStorageShape().GetDimNum() == 1 ? 30 : 10;
    ASCENDC_TPL_SEL_PARAM(context, static_cast<uint64_t>(context->GetInputDesc(0)->GetDataType()), mode);
    return context->SetBlockDim(1);
}

IMPL_OP_OPTILING(Typed).Tiling(Tile);

}  // namespace optiling
