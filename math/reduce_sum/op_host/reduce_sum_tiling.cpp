#include "../op_kernel/reduce_sum_tiling_data.h"
#include "../op_kernel/reduce_sum_tiling_key.h"
#include "reduction/tiling.h"

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext* context)
{
    return Reduction::FillTiling<ReduceSumBuffers>(context, GET_TPL_TILING_KEY(REDUCE_SUM_SCHEDULE));
}

IMPL_OP_OPTILING(CustomReduceSum).Tiling(Tile).TilingParse<Schedule::CompileInfo>(Schedule::ParseNothing);

}  // namespace optiling
