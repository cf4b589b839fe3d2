#include "../op_kernel/cumsum_tiling_data.h"
#include "../op_kernel/cumsum_tiling_key.h"
#include "along_axis/tiling.h"

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext* context)
{
    return AlongAxis::FillTiling<CumsumBuffers>(context, GET_TPL_TILING_KEY(0));
}

IMPL_OP_OPTILING(CustomCumsum).Tiling(Tile).TilingParse<Schedule::CompileInfo>(Schedule::ParseNothing);

}  // namespace optiling
