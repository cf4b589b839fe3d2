// Kernels on the cube's basic API, with the schedules of published timings.
#include "share.h"

using namespace AscendC;

namespace {

constexpr uint16_t kTileM = 128, kTileN = 256, kTileK = 64, kFractal = 16;
constexpr uint16_t kTileIsOut = 8;  // a flag between cores

__aicore__ inline Nd2NzParams Rows(int64_t rows, int64_t columns, int64_t stride)
{
    return Nd2NzParams(1, rows, columns, 0, stride, rows, 1, 0);
}

// One matrix's way through L1, in panels of kSteps tiles along K. Two buffers take turns.
template <uint16_t kRows, int64_t kSteps>
struct Panels {
    static constexpr uint32_t kElements = kRows * kTileK * kSteps;

    __aicore__ LocalTensor<half> Buffer(int64_t panel) const
    {
        return LocalTensor<half>(TPosition::A1, (2 * place + panel % 2) * kElements * sizeof(half), kElements);
    }
    __aicore__ int32_t Flag(int64_t panel) const { return 2 * place + panel % 2; }

    __aicore__ void Fetch(int64_t panel) const
    {
        if (panel * kSteps * kTileK < k) {
            WaitFlag<HardEvent::MTE1_MTE2>(Flag(panel));
            DataCopy(Buffer(panel), rows[panel * kSteps * kTileK], Rows(kRows, kSteps * kTileK, k));
            SetFlag<HardEvent::MTE2_MTE1>(Flag(panel));
        }
    }
    __aicore__ LocalTensor<half> Take(int64_t step) const
    {
        if (step % kSteps == 0) {
            WaitFlag<HardEvent::MTE2_MTE1>(Flag(step / kSteps));
        }
        return Buffer(step / kSteps)[step % kSteps * kRows * kTileK];
    }
    __aicore__ void Release(int64_t step) const
    {
        if (step == 0) {
            Fetch(1);
        }
        if ((step + 1) % kSteps == 0) {
            SetFlag<HardEvent::MTE1_MTE2>(Flag(step / kSteps));
            Fetch(step / kSteps + 2);
        }
    }

    GlobalTensor<half> rows;
    int64_t k;
    int32_t place;
};

template <typename Result>
__aicore__ void MultiplyTile(const Product& p, int64_t row, int64_t column)
{
    const Panels<kTileM, 8> left{At<half>(p.a, row * p.k), p.k, 0};
    const Panels<kTileN, 4> right{At<half>(p.b, column * p.k), p.k, 1};
    const LocalTensor<float> sums(TPosition::CO1, 0, kTileM * kTileN);
    LoadData3DParamsV2<half> whole;
    whole.l1H = 1;
    whole.l1W = whole.mExtension = kTileM;
    whole.channelSize = whole.kExtension = kTileK;
    left.Fetch(0);
    right.Fetch(0);
    for (int64_t step = 0; step < p.k / kTileK; ++step) {
        const int32_t turn = step % 2;
        const LocalTensor<half> a(TPosition::A2, turn * 32768, kTileM * kTileK);
        const LocalTensor<half> b(TPosition::B2, turn * 32768, kTileN * kTileK);
        WaitFlag<HardEvent::M_MTE1>(turn);
        const LocalTensor<half> fromLeft = left.Take(step);
        const LocalTensor<half> fromRight = right.Take(step);
        LoadData(a, fromLeft, whole);
        for (uint32_t strip = 0; strip < kTileN * kTileK; strip += kTileN * kFractal) {
            LoadData(b[strip], fromRight[strip], LoadData2DParams(0, kTileN / kFractal, 1, 0, 0, false, 0));
        }
        SetFlag<HardEvent::MTE1_M>(turn);
        WaitFlag<HardEvent::MTE1_M>(turn);
        Mmad(sums, a, b, MmadParams(kTileM, kTileN, kTileK, (step + 1) * kTileK == p.k ? 3 : 2, false, step == 0));
        SetFlag<HardEvent::M_MTE1>(turn);
        right.Release(step);
        left.Release(step);
    }
    FixpipeParamsV220 out(kTileN, kTileM, kTileM, p.n, false);
    out.quantPre = sizeof(Result) == sizeof(half) ? QuantMode_t::F322F16 : QuantMode_t::NoQuant;
    out.unitFlag = 3;
    Fixpipe(At<Result>(p.c, row * p.n + column), sums, out);
}

// In place, on half of the tile's rows.
__aicore__ void GeluOfTile(const Product& p, int64_t row, int64_t column)
{
    constexpr uint16_t kRows = kTileM / 2;
    constexpr int32_t kCount = kRows * kTileN;
    const LocalTensor<float> x(TPosition::VECCALC, 0, kCount);
    const LocalTensor<float> y(TPosition::VECCALC, kCount * sizeof(float), kCount);
    const GlobalTensor<float> rows = At<float>(p.c, (row + GetSubBlockIdx() * kRows) * p.n + column);
    const auto gap = static_cast<uint16_t>((p.n - kTileN) / 8);
    CrossCoreWaitFlag(kTileIsOut);
    DataCopy(x, rows, DataCopyParams(kRows, kTileN / 8, gap, 0));
    PipeBarrier<PIPE_ALL>();
    Mul(y, x, x, kCount);
    Mul(y, y, x, kCount);
    Muls(y, y, 0.044715F, kCount);
    Add(y, x, y, kCount);
    Muls(y, y, -1.595769F, kCount);
    Exp(y, y, kCount);
    Adds(y, y, 1.0F, kCount);
    Div(y, x, y, kCount);
    PipeBarrier<PIPE_ALL>();
    DataCopy(rows, y, DataCopyParams(kRows, kTileN / 8, 0, gap));
}

template <typename Work>
__aicore__ void ForEachTile(const Product& p, Work work)
{
    for (int64_t round = 0; round < p.rounds; ++round) {
        const Product::Share share = p.ShareOf(round);
        for (int64_t column = 0; column < share.columns; column += kTileN) {
            for (int64_t row = 0; row < p.coreM; row += kTileM) {
                work(p, share.top + row, share.left + column);
            }
        }
    }
}

template <typename Result, bool kTells = false>
__aicore__ void Multiply(const Product& product)
{
    for (int32_t flag = 0; flag < 4; ++flag) {
        SetFlag<HardEvent::MTE1_MTE2>(flag);
        SetFlag<HardEvent::M_MTE1>(flag);
    }
    ForEachTile(product, [](const Product& p, int64_t row, int64_t column) {
        MultiplyTile<Result>(p, row, column);
        if constexpr (kTells) {
            CrossCoreSetFlag<2, PIPE_FIX>(kTileIsOut);
        }
    });
    for (int32_t flag = 0; flag < 4; ++flag) {
        WaitFlag<HardEvent::MTE1_MTE2>(flag);
        WaitFlag<HardEvent::M_MTE1>(flag);
    }
}

}  // namespace

// Reads a matrix in tiles, back to back into one buffer: nothing uses the data. The columns are cut into bands, each of
// which is read `passes` times before the next. If it is shared, all cores read the same rows, past L2.
extern "C" __global__ __cube__ void read_into_l1(GM_ADDR x, int64_t rows, int64_t columns, int64_t tileRows,
                                                 int64_t tileColumns, int64_t bands, int64_t passes, int64_t isShared)
{
    GlobalTensor<half> matrix = At<half>(x, isShared ? 0 : GetBlockIdx() * rows * columns);
    if (isShared) {
        matrix.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    }
    const LocalTensor<half> tile(TPosition::A1, 0, tileRows * tileColumns);
    const int64_t band = columns / bands;
    for (int64_t round = 0; round < bands * passes; ++round) {
        for (int64_t row = 0; row < rows; row += tileRows) {
            for (int64_t column = 0; column < band; column += tileColumns) {
                const int64_t length = band - column < tileColumns ? band - column : tileColumns;
                DataCopy(tile, matrix[row * columns + round / passes * band + column], Rows(tileRows, length, columns));
            }
        }
    }
}

extern "C" __global__ __cube__ void by_hand(PRODUCT_PARAMETERS) { Multiply<half>(PRODUCT); }

extern "C" __global__ __cube__ void by_hand_in_float(PRODUCT_PARAMETERS) { Multiply<float>(PRODUCT); }

extern "C" __global__ __mix__(1, 2) void with_gelu(PRODUCT_PARAMETERS)
{
    if ASCEND_IS_AIC {
        Multiply<float, true>(PRODUCT);
    } else {
        ForEachTile(PRODUCT, GeluOfTile);
    }
}
