#include "../op_kernel/arg_max_tiling_data.h"
#include "../op_kernel/arg_max_tiling_key.h"
#include "reduction/tiling.h"

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext* context)
{
    return Reduction::FillTiling<ArgMaxBuffers>(context, GET_TPL_TILING_KEY(ARG_MAX_SCHEDULE));
}

IMPL_OP_OPTILING(ArgMax).Tiling(Tile).TilingParse<Schedule::CompileInfo>(Schedule::ParseNothing);

}  // namespace optiling
