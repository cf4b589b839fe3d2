#include "../op_kernel/ceil_tiling_data.h"
#include "../op_kernel/ceil_tiling_key.h"
#include "elementwise/tiling.h"

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext* context)
{
    return Elementwise::FillTiling<CeilBuffers>(context, GET_TPL_TILING_KEY(CEIL_SCHEDULE));
}

IMPL_OP_OPTILING(Ceil).Tiling(Tile).TilingParse<Elementwise::CompileInfo>(Elementwise::ParseNothing);

}  // namespace optiling
