#include "../op_kernel/select_tiling_data.h"
#include "broadcasting/tiling.h"

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext* context) { return Broadcasting::FillTiling<SelectBuffers>(context); }

IMPL_OP_OPTILING(CustomSelect).Tiling(Tile).TilingParse<Schedule::CompileInfo>(Schedule::ParseNothing);

}  // namespace optiling
