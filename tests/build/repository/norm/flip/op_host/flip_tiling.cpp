#include <op_host/shared_digit.h>

#include "atvoss/elewise/elewise_tiling.h"
#include "norm_common/op_kernel/reverse_tiling.h"
#include "op_api/op_api_def.h"
#include "op_host/infershape_reduce_util.h"
#include "op_host/tiling_base_util.h"
#include "sibling_digit.h"

ge::graphStatus TileForRegisters(gert::TilingContext* context);

static ge::graphStatus Tile(gert::TilingContext* context)
{
    const int64_t count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    if (Ops::Base::IsRegbaseSocVersion(context) || count == 3) {
        return TileForRegisters(context);
    }
    const float offset = kHouseDigit + SharedDigit() + SiblingDigit() + CMAKE_DIGIT;
    *context->GetTilingData<ReverseTiling>() = {count, offset};
    return context->SetBlockDim(1);
}

IMPL_OP_OPTILING(Flip).Tiling(Tile);
