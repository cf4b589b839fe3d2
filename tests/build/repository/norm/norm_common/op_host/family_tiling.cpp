// The tiling of an operator that has none in its folder.
#include "norm_common/op_kernel/reverse_tiling.h"
#include "register/op_impl_registry.h"

IMPL_OP_OPTILING(Mirror).Tiling([](gert::TilingContext* context) {
    *context->GetTilingData<ReverseTiling>() = {context->GetInputShape(0)->GetStorageShape().GetShapeSize(), 7};
    return context->SetBlockDim(1);
});
