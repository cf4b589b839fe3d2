#include <cmath>

#include "../op_kernel/round_tiling_data.h"
#include "../op_kernel/round_tiling_key.h"
#include "elementwise/tiling.h"

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext* context)
{
    if (Elementwise::FillTiling<RoundBuffers>(context, GET_TPL_TILING_KEY(ROUND_SCHEDULE)) != ge::GRAPH_SUCCESS) {
        return ge::GRAPH_FAILED;
    }
    // Some of CANN's own functions launch Round without the attribute.
    const int64_t* stated = context->GetAttrs() != nullptr ? context->GetAttrs()->GetInt(0) : nullptr;
    const double decimals = stated != nullptr ? static_cast<double>(*stated) : 0;
    auto* data = context->GetTilingData<RoundTilingData>();
    OP_CHECK_NULL_WITH_CONTEXT(context, data);
    data->scale = static_cast<float>(std::pow(10.0, std::abs(decimals)));
    data->toTens = decimals < 0;
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Round).Tiling(Tile).TilingParse<Elementwise::CompileInfo>(Elementwise::ParseNothing);

}  // namespace optiling
