// Moves in mixed kernels.
#include "global_tensor.h"
#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;

namespace {

constexpr uint16_t kSide = 32;
constexpr uint16_t kPitch = 48;

enum Way { kBlocks, kNdToNz, kPadded };  // as in test_relayed_moves.py

}  // namespace

// Each vector core sends part of its rows from the UB to the L1. A product with the identity shows what came.
extern "C" __global__ __mix__(1, 2) void relay(GM_ADDR x, GM_ADDR identity, GM_ADDR y, GM_ADDR system, uint64_t way,
                                               uint64_t columns)
{
    SetSysWorkspaceForce(system);
    TCubeTiling tiling = {};
    tiling.M = tiling.N = tiling.Ka = tiling.Kb = kSide;
    tiling.singleCoreM = tiling.singleCoreN = tiling.singleCoreK = tiling.baseM = tiling.baseN = tiling.baseK = kSide;
    tiling.depthA1 = tiling.depthB1 = tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = 1;
    tiling.dbL0A = tiling.dbL0B = tiling.dbL0C = 1;
    TPipe pipe;
    Matmul<MatmulType<TPosition::TSCM, CubeFormat::NZ, half>, MatmulType<TPosition::GM, CubeFormat::ND, half>,
           MatmulType<TPosition::GM, CubeFormat::ND, float>>
        mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);

    TSCM<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, kSide * kSide * sizeof(half));
    const LocalTensor<half> rows(TPosition::VECIN, 0, kSide * kPitch);
    DataCopy(rows, Global<half>(x, GetSubBlockIdx() * kSide * kPitch), kSide * kPitch);
    PipeBarrier<PIPE_ALL>();
    LocalTensor<half> l1 = queue.AllocTensor<half>();
    const auto length = static_cast<uint16_t>(columns);
    if (way == kBlocks) {
        DataCopy(l1, rows, {kSide, 1, kPitch / 16 - 1, 0});
        DataCopy(l1[kSide * 16], rows[16], {kSide, 1, kPitch / 16 - 1, 0});
    } else if (way == kNdToNz) {
        DataCopy(l1, rows, {1, kSide, length, 0, kPitch, kSide, 1, 0});
    } else {
        const Nd2NzParams fromGlobal(1, kSide, length, 0, 25 + 3, kSide, 1, 0);
        DataCopyPad(l1, rows, DataCopyExtParams(kSide, 25 * sizeof(half), 1, 3 * sizeof(half), 0), fromGlobal);
    }
    queue.EnQue(l1);
    l1 = queue.DeQue<half>();
    mm.SetTensorA(l1);
    mm.SetTensorB(Global<half>(identity));
    mm.IterateAll(Global<float>(y, GetSubBlockIdx() * kSide * kSide));
    mm.End();
    queue.FreeTensor(l1);
}

// Only the cube core has set the feature map, and only it loads.
extern "C" __global__ __mix__(1, 2) void unguarded(GM_ADDR x, GM_ADDR y)
{
    const LocalTensor<half> l1(TPosition::A1, 0, 512);
    const uint8_t pads[PAD_SIZE] = {};
    if ASCEND_IS_AIC {
        SetFmatrix(1, 16, pads, FmatrixMode::FMATRIX_LEFT);
    }
    Fill(l1, {1, 16, 0, 7});
    DataCopy(l1[256], Global<half>(x), {1, 16, 16, 0, 16, 16, 1, 0});
    PipeBarrier<PIPE_ALL>();
    LoadData(LocalTensor<half>(TPosition::A2, 0, 256), l1,
             LoadData3DParamsV2Pro(16, false, false, false, false, false, 0x100010, 0x010101010101));
    DataCopy(Global<half>(y), l1, 512);
}
