#include "../op_kernel/reduce_max_tiling_data.h"
#include "../op_kernel/reduce_max_tiling_key.h"
#include "reduction/tiling.h"

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext* context)
{
    return Reduction::FillTiling<ReduceMaxBuffers>(context, GET_TPL_TILING_KEY(REDUCE_MAX_SCHEDULE));
}

IMPL_OP_OPTILING(CustomReduceMax).Tiling(Tile).TilingParse<Schedule::CompileInfo>(Schedule::ParseNothing);

}  // namespace optiling
