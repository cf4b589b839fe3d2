#include "../op_kernel/sigmoid_tiling_data.h"
#include "../op_kernel/sigmoid_tiling_key.h"
#include "elementwise/tiling.h"

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext* context)
{
    return Elementwise::FillTiling<SigmoidBuffers>(context, GET_TPL_TILING_KEY(SIGMOID_SCHEDULE));
}

IMPL_OP_OPTILING(Sigmoid).Tiling(Tile).TilingParse<Elementwise::CompileInfo>(Elementwise::ParseNothing);

}  // namespace optiling
