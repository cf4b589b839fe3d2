#include "../op_kernel/maximum_tiling_data.h"
#include "broadcasting/tiling.h"

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext* context) { return Broadcasting::FillTiling<MaximumBuffers>(context); }

IMPL_OP_OPTILING(Maximum).Tiling(Tile).TilingParse<Schedule::CompileInfo>(Schedule::ParseNothing);

}  // namespace optiling
