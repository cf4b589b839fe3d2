#include "../op_kernel/mul_tiling_data.h"
#include "broadcasting/tiling.h"

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext* context) { return Broadcasting::FillTiling<MulBuffers>(context); }

IMPL_OP_OPTILING(Mul).Tiling(Tile).TilingParse<Schedule::CompileInfo>(Schedule::ParseNothing);

}  // namespace optiling
