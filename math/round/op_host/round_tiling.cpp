#include "../op_kernel/round_tiling_data.h"
#include "../op_kernel/round_tiling_key.h"
#include "elementwise/tiling.h"

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext* context)
{
    return Elementwise::FillTiling<RoundBuffers>(context, GET_TPL_TILING_KEY(ROUND_SCHEDULE));
}

IMPL_OP_OPTILING(Round).Tiling(Tile).TilingParse<Elementwise::CompileInfo>(Elementwise::ParseNothing);

}  // namespace optiling
