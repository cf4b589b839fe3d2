// Kernels on the Matmul API, with the tilings and schedules of published timings.
#define ASCENDC_CUBE_ONLY
#include "lib/matmul_intf.h"
#include "share.h"

using namespace AscendC;

#define TILE_PARAMETERS int64_t baseM, int64_t baseN, int64_t stepKa, int64_t stepKb, int64_t buffers
#define TILES \
    Tiles { baseM, baseN, 64, stepKa, stepKb, buffers }

namespace {

template <typename T, bool kTransposed = false, CubeFormat kFormat = CubeFormat::ND>
using InGm = MatmulType<TPosition::GM, kFormat, T, kTransposed>;

constexpr MatmulConfig WithUnitFlag(MatmulConfig config)
{
    config.enUnitFlag = true;
    return config;
}
constexpr MatmulConfig kMdlWithUnitFlag = WithUnitFlag(CFG_MDL);

struct Tiles {
    __aicore__ TCubeTiling For(const Product& p) const
    {
        TCubeTiling tiling{};
        tiling.usedCoreNum = GetBlockNum();
        tiling.M = p.m;
        tiling.N = p.n;
        tiling.Ka = tiling.Kb = tiling.singleCoreK = p.k;
        tiling.singleCoreM = p.coreM;
        tiling.singleCoreN = p.coreN;
        tiling.baseM = m;
        tiling.baseN = n;
        tiling.baseK = k;
        tiling.stepM = tiling.stepN = tiling.dbL0C = 1;
        tiling.dbL0A = tiling.dbL0B = 2;
        tiling.stepKa = stepKa;
        tiling.stepKb = stepKb;
        tiling.depthA1 = buffers * stepKa;
        tiling.depthB1 = buffers * stepKb;
        return tiling;
    }

    int64_t m, n, k, stepKa, stepKb, buffers;
};

template <const MatmulConfig& kConfig>
__aicore__ void Multiply(const Product& p, const Tiles& tiles)
{
    TPipe pipe;
    TCubeTiling tiling = tiles.For(p);
    Matmul<InGm<half>, InGm<half, true>, InGm<half>, InGm<half>, kConfig> matmul;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), matmul, &tiling);
    for (int64_t round = 0; round < p.rounds; ++round) {
        const Product::Share share = p.ShareOf(round);
        matmul.SetTail(p.coreM, share.columns);
        matmul.SetTensorA(At<half>(p.a, share.top * p.k));
        matmul.SetTensorB(At<half>(p.b, share.left * p.k), true);
        matmul.IterateAll(At<half>(p.c, share.top * p.n + share.left));
    }
    matmul.End();
}

// Each group of rows has its own weights, in NZ. The cube core puts each tile of int32 in one of some slots of
// workspace, and the vector cores scale it by column and by row, and apply a Gelu.
struct Grouped {
    static constexpr uint32_t kTileM = 128, kTileN = 256, kStripN = 1024, kPieceM = 24, kPiece = kPieceM * kTileN;
    static constexpr uint16_t kFilled = 5, kEmptied = 3;  // flags between cores

    // Calls work(row, column, group) for each of the block's strips of tiles.
    template <typename Work>
    __aicore__ void ForEachStrip(Work work)
    {
        const int64_t across = p.n / kStripN;
        for (int64_t strip = Block(); strip < p.m / kTileM * across; strip += GetBlockNum()) {
            const int64_t row = strip / across * kTileM;
            work(row, strip % across * kStripN, row / (p.m / groups));
        }
    }
    __aicore__ static int64_t Block() { return GetBlockIdx() / GetTaskRation(); }
    __aicore__ GlobalTensor<int32_t> NextSlot()
    {
        return At<int32_t>(workspace, (tiles++ % slots * GetBlockNum() + Block()) * kTileM * kTileN);
    }

    __aicore__ void Multiply()
    {
        TCubeTiling tiling = Tiles{kTileM, kTileN, 128, 8, 4, 2}.For(p);
        Matmul<InGm<int8_t>, InGm<int8_t, false, CubeFormat::NZ>, InGm<int32_t>, InGm<int32_t>, kMdlWithUnitFlag>
            matmul;
        REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), matmul, &tiling);
        ForEachStrip([&](int64_t row, int64_t column, int64_t group) {
            matmul.SetTensorA(At<int8_t>(p.a, row * p.k));
            matmul.SetTensorB(At<int8_t>(p.b, (group * p.n + column) * p.k));
            while (matmul.Iterate()) {
                if (tiles >= slots) {
                    CrossCoreWaitFlag(kEmptied);
                }
                matmul.GetTensorC(NextSlot(), 0, true);
                CrossCoreSetFlag<2, PIPE_FIX>(kFilled);
            }
        });
        for (int64_t slot = 0; slot < slots; ++slot) {
            CrossCoreWaitFlag(kEmptied);
        }
        matmul.End();
    }

    template <typename T>
    __aicore__ static LocalTensor<T> Fetch(TQue<TPosition::VECIN, 1>& queue, const GlobalTensor<T>& from,
                                           uint32_t count)
    {
        const LocalTensor<T> tensor = queue.AllocTensor<T>();
        DataCopy(tensor, from, count);
        queue.EnQue(tensor);
        return queue.DeQue<T>();
    }

    __aicore__ void FinishPiece(const GlobalTensor<int32_t>& from, const LocalTensor<float>& scales, int64_t row,
                                int64_t column, uint32_t rows)
    {
        const uint32_t count = rows * kTileN, shapes[2][2] = {{rows, kTileN}, {rows, 1}};
        const auto part = [&](uint32_t index) { return work.GetWithOffset<float>(kPiece, index * kPiece * 4); };
        const auto spare = [&](uint32_t index) { return work.GetWithOffset<uint8_t>(kPiece * 8, index * kPiece * 4); };
        LocalTensor<int32_t> sums = Fetch(sumsIn, from, count);
        LocalTensor<float> factors = Fetch(rowScalesIn, At<float>(rowScales, row), rows);
        BroadCast<float, 2, 1>(part(1), factors, shapes[0], shapes[1]);
        rowScalesIn.FreeTensor(factors);
        AscendDequant(part(0), sums, scales, spare(2), {rows, kTileN, kTileN});
        sumsIn.FreeTensor(sums);
        Mul(part(2), part(0), part(1), count);
        FasterGelu(part(3), part(2), spare(0), count);
        LocalTensor<half> result = out.AllocTensor<half>();
        Cast(result, part(3), RoundMode::CAST_NONE, count);
        out.EnQue(result);
        result = out.DeQue<half>();
        DataCopy(At<half>(p.c, row * p.n + column), result, DataCopyParams(rows, kTileN / 16, 0, (p.n - kTileN) / 16));
        out.FreeTensor(result);
    }

    __aicore__ void Finish()
    {
        pipe.InitBuffer(columnScalesIn, 2, kTileN * sizeof(float));
        pipe.InitBuffer(rowScalesIn, 2, kTileM * sizeof(float));
        pipe.InitBuffer(sumsIn, 2, kPiece * sizeof(int32_t));
        pipe.InitBuffer(out, 2, kPiece * sizeof(half));
        pipe.InitBuffer(work, 4 * kPiece * sizeof(float));
        const uint32_t step = GetTaskRation() * kPieceM;
        ForEachStrip([&](int64_t row, int64_t left, int64_t group) {
            for (int64_t column = left; column < left + kStripN; column += kTileN) {
                LocalTensor<float> scales =
                    Fetch(columnScalesIn, At<float>(columnScales, group * p.n + column), kTileN);
                const GlobalTensor<int32_t> slot = NextSlot();
                CrossCoreWaitFlag(kFilled);
                for (uint32_t first = GetSubBlockIdx() * kPieceM; first < kTileM; first += step) {
                    const uint32_t rows = kTileM - first < kPieceM ? kTileM - first : kPieceM;
                    FinishPiece(slot[first * kTileN], scales, row + first, column, rows);
                }
                columnScalesIn.FreeTensor(scales);
                CrossCoreSetFlag<2, PIPE_MTE2>(kEmptied);
            }
        });
    }

    Product p;
    GM_ADDR columnScales;
    GM_ADDR rowScales;
    GM_ADDR workspace;
    int64_t groups, slots;
    int64_t tiles = 0;
    TPipe pipe = {};
    TQue<TPosition::VECIN, 1> sumsIn = {}, columnScalesIn = {}, rowScalesIn = {};
    TQue<TPosition::VECOUT, 1> out = {};
    TBuf<TPosition::VECCALC> work = {};
};

}  // namespace

extern "C" __global__ __cube__ void by_norm(PRODUCT_PARAMETERS, TILE_PARAMETERS) { Multiply<CFG_NORM>(PRODUCT, TILES); }

extern "C" __global__ __cube__ void by_mdl(PRODUCT_PARAMETERS, TILE_PARAMETERS) { Multiply<CFG_MDL>(PRODUCT, TILES); }

extern "C" __global__ __cube__ void by_mdl_with_unit_flag(PRODUCT_PARAMETERS, TILE_PARAMETERS)
{
    Multiply<kMdlWithUnitFlag>(PRODUCT, TILES);
}

#define GROUPED_KERNEL(name, vectors)                                                                                  \
    extern "C" __global__ __mix__(1, vectors) void name(GM_ADDR a, GM_ADDR b, GM_ADDR columnScales, GM_ADDR rowScales, \
                                                        GM_ADDR c, GM_ADDR workspace, int64_t m, int64_t n, int64_t k, \
                                                        int64_t groups, int64_t slots)                                 \
    {                                                                                                                  \
        Grouped grouped{{a, b, c, m, n, k, Grouped::kTileM, Grouped::kStripN, 1},                                      \
                        columnScales,                                                                                  \
                        rowScales,                                                                                     \
                        workspace,                                                                                     \
                        groups,                                                                                        \
                        slots};                                                                                        \
        if ASCEND_IS_AIC {                                                                                             \
            grouped.Multiply();                                                                                        \
        } else {                                                                                                       \
            grouped.Finish();                                                                                          \
        }                                                                                                              \
    }

GROUPED_KERNEL(grouped_1_1, 1)
GROUPED_KERNEL(grouped_1_2, 2)
