#include "../op_kernel/mat_mul_tiling_data.h"
#include "../op_kernel/mat_mul_tiling_key.h"
#include "product/tiling.h"

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext* context)
{
    return Product::FillTiling<MatMulBuffers, Product::Kernel::kCubeOnly>(context, GET_TPL_TILING_KEY(0));
}

IMPL_OP_OPTILING(MatMul).Tiling(Tile).TilingParse<Schedule::CompileInfo>(Schedule::ParseNothing);

}  // namespace optiling
