// What operators get from the toolkit's headers besides the manual's API.
#include "kernel_operator.h"
#include "basic_api/core_mng/roc/kernel_operator_cube_group_intf.h"
#include "basic_api/kernel_struct_aipp.h"
#include "lib/matmul/constant_tiling.h"
#include "lib/matmul/matmul_config.h"
#include "lib/matmul/tiling.h"

using namespace AscendC;
using namespace matmul;

static_assert(IsSameTypeV<GetDstType<int8_t>::Type, int32_t> && IsSameTypeV<GetDstType<half>::Type, float>);
static_assert(IsTypeOneOfV<half, float, half> && !IsTypeOneOfV<half, float>);
static_assert(GetBitSize<int4b_t>() == 4 && GetBitSize<bfloat16_t>() == 16);
static_assert(AuxGetC0Size<int4b_t>() == 64 && AuxGetC0Size<float>() == 8 && GetC0Size<half>() == 16);
static_assert(PhyPosIsGM(TPosition::CO2) && PhyPosIsL1(TPosition::TSCM) && PhyPosIsL0C(TPosition::CO1));
static_assert(PhyPosIsUB(TPosition::VECIN) && !PhyPosIsUB(TPosition::C2));
using Halves = MatmulType<TPosition::GM, CubeFormat::ND, half>;
constexpr auto kConstants = GetMatmulApiTiling<Halves, Halves, Halves, Halves>(CFG_MDL, Impl::L1_SIZE);
static_assert(DoMatmulMDL(kConstants) && !DoMatmulNorm(kConstants) && ToMatmulConfig(CFG_NORM).doNorm);
static_assert(DoMatmulBasicBlock(MM_CFG_BB) && DoMatmulIBShareNorm(CFG_IBSHARE_NORM));

// An operator's own come first.
namespace AscendC {
constexpr bool DoMatmulSpecialMDL = true;
static_assert(DoMatmulSpecialMDL);
}  // namespace AscendC

struct Tally {
    int32_t visits = 100;
    int32_t cores[3];
};
__BLOCK_LOCAL__ __inline__ Tally tally;
__BLOCK_LOCAL__ static int32_t sum;
__BLOCK_LOCAL__ TPipe ownPipe;

// Each core counts on while the others run, and stores a row of 16 numbers.
extern "C" __global__ __mix__(1, 2) void count(__gm__ int32_t* rows)
{
    const int32_t own = get_block_idx() * 3 + (g_coreType == AIC ? 0 : 1 + GetSubBlockIdxImpl());
    int32_t* const address = &sum;
    for (int32_t& core : tally.cores) {
        core = own;
        ++tally.visits;
        *address += own;
        SyncAll<false>();
    }
    TPipe& pipe = ownPipe;
    g_cubeTPipePtr = nullptr;
    const bool isCleared = GetTPipePtr() == nullptr;
    g_vecTPipePtr = &pipe;
    clearWorkspace(GetSysWorkSpacePtr());
    const int64_t row[] = {tally.visits,      tally.cores[0],      sum,
                           GetBlockIdxImpl(), GetTaskRationImpl(), isCleared && g_cubeTPipePtr == &pipe};
    GlobalTensor<int32_t> out;
    out.SetGlobalBuffer(rows + own * 16);
    for (int at = 0; at < 6; ++at) {
        out.SetValue(at, row[at]);
    }
    DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(out);
}
