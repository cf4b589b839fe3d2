#include "../op_kernel/trunc_tiling_data.h"
#include "../op_kernel/trunc_tiling_key.h"
#include "elementwise/tiling.h"

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext* context)
{
    return Elementwise::FillTiling<TruncBuffers>(context, GET_TPL_TILING_KEY(TRUNC_SCHEDULE));
}

IMPL_OP_OPTILING(Trunc).Tiling(Tile).TilingParse<Elementwise::CompileInfo>(Elementwise::ParseNothing);

}  // namespace optiling
