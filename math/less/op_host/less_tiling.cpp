#include "../op_kernel/less_tiling_data.h"
#include "broadcasting/tiling.h"

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext* context) { return Broadcasting::FillTiling<LessBuffers>(context); }

IMPL_OP_OPTILING(Less).Tiling(Tile).TilingParse<Schedule::CompileInfo>(Schedule::ParseNothing);

}  // namespace optiling
