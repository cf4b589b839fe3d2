// Writes facts about how it was compiled. It reads no DTYPE_ macro.
#include "kernel_operator.h"
#include "typed_tiling_key.h"
#include "../../neighbour/neighbour.h"  // where the toolkit lays another operator's op_kernel/

#if HIGH_PRECISION != 1 || defined(HIGH_PERFORMANCE)
#error IMPL_MODE in CMakeLists.txt chooses the mode
#endif

template <typename T, uint32_t mode>
__global__ __aicore__ void typed(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(TypedTilingData);
    GET_TILING_DATA(data, tiling);
    AscendC::GlobalTensor<int32_t> facts;
    facts.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(y));
    facts.SetValue(0, sizeof(T));
    facts.SetValue(1, mode);
    facts.SetValue(2, FROM_KERNEL_OPTIONS * kFromNeighbour);
    facts.SetValue(3, data.value);
}
