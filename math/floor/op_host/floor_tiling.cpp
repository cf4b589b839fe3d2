#include "../op_kernel/floor_tiling_data.h"
#include "../op_kernel/floor_tiling_key.h"
#include "elementwise/tiling.h"

namespace optiling {

static ge::graphStatus TileFloor(gert::TilingContext* context)
{
    return Elementwise::FillTiling<FloorBuffers>(context, GET_TPL_TILING_KEY(FLOOR_SCHEDULE));
}

IMPL_OP_OPTILING(Floor).Tiling(TileFloor).TilingParse<Elementwise::CompileInfo>(Elementwise::ParseNothing);

}  // namespace optiling
