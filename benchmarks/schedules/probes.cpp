// Kernels that load one part of the hardware, with the schedules of published timings.
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void empty(GM_ADDR) {}

// Reads a matrix of bytes in tiles, back to back into one buffer, as the published probes do: nothing uses the data.
// The columns are cut into bands, each of which is read `passes` times before the next.
extern "C" __global__ __aicore__ void read_tiles(GM_ADDR x, GM_ADDR parameters)
{
    struct Reading {
        int64_t coreRows, rowBytes, tileRows, tileBytes, bands, passes, shared;
    };
    const Reading p = *reinterpret_cast<__gm__ Reading*>(parameters);
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, p.tileRows * (p.tileBytes + 31) / 32 * 32);
    GlobalTensor<uint8_t> matrix;
    matrix.SetGlobalBuffer(x + (p.shared ? 0 : GetBlockIdx() * p.coreRows * p.rowBytes));
    if (p.shared) {
        matrix.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    }
    const int64_t bandBytes = p.rowBytes / p.bands;
    for (int64_t round = 0; round < p.bands * p.passes; ++round) {
        const int64_t band = round / p.passes * bandBytes;
        for (int64_t row = 0; row < p.coreRows; row += p.tileRows) {
            for (int64_t column = 0; column < bandBytes; column += p.tileBytes) {
                const auto length =
                    static_cast<uint32_t>(bandBytes - column < p.tileBytes ? bandBytes - column : p.tileBytes);
                const DataCopyExtParams copy{static_cast<uint16_t>(p.tileRows), length,
                                             static_cast<uint32_t>(p.rowBytes - length), 0, 0};
                const int64_t offset = row * p.rowBytes + band + column;
                DataCopyPad(buffer.Get<uint8_t>(), matrix[offset], copy, DataCopyPadExtParams<uint8_t>());
            }
        }
    }
}

// 1000 Adds of 64 repeats, at given UB addresses.
extern "C" __global__ __aicore__ void add_in_ub(GM_ADDR parameters)
{
    struct Placement {
        int64_t src0, src1, dst, src0BlockStride, src0RepeatStride;
    };
    const Placement p = *reinterpret_cast<__gm__ Placement*>(parameters);
    const auto at = [](int64_t address) { return LocalTensor<float>(TPosition::VECCALC, address, 4096); };
    const BinaryRepeatParams strides(1, p.src0BlockStride, 1, 8, p.src0RepeatStride, 8);
    for (int i = 0; i < 1000; ++i) {
        Add(at(p.dst), at(p.src0), at(p.src1), uint64_t{64}, 64, strides);
    }
}

// Rewrites an 8192 x 8192 matrix of halves from ND to NZ on 6 x 8 cores, in tiles of 144 x 128.
extern "C" __global__ __aicore__ void nd_to_nz(GM_ADDR x, GM_ADDR y, GM_ADDR parameters)
{
    constexpr int64_t kSide = 8192, kTileRows = 144, kTileColumns = 128, kCoreRows = 1376, kCoreColumns = 1024,
                      kBlock = 16;
    const auto columnStride = static_cast<uint16_t>(*reinterpret_cast<__gm__ int64_t*>(parameters));
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    pipe.InitBuffer(in, 2, kTileRows * kTileColumns * sizeof(half));
    pipe.InitBuffer(out, 2, columnStride * kTileColumns * sizeof(half));
    GlobalTensor<half> from;
    GlobalTensor<half> to;
    from.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(x));
    to.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(y));
    const int64_t top = GetBlockIdx() / 8 * kCoreRows;
    const int64_t left = GetBlockIdx() % 8 * kCoreColumns;
    const int64_t bottom = top + kCoreRows < kSide ? top + kCoreRows : kSide;
    for (int64_t row = top; row < bottom; row += kTileRows) {
        const auto rows = static_cast<uint16_t>(bottom - row < kTileRows ? bottom - row : kTileRows);
        for (int64_t column = left; column < left + kCoreColumns; column += kTileColumns) {
            LocalTensor<half> nd = in.AllocTensor<half>();
            DataCopy(nd, from[row * kSide + column], DataCopyParams(rows, 8, (kSide - kTileColumns) / kBlock, 0));
            in.EnQue(nd);
            nd = in.DeQue<half>();
            LocalTensor<half> nz = out.AllocTensor<half>();
            Copy(nz, nd, uint64_t{kTileColumns}, rows, CopyRepeatParams(columnStride, 1, 1, 8));
            in.FreeTensor(nd);
            out.EnQue(nz);
            nz = out.DeQue<half>();
            DataCopy(to[column * kSide + row * kBlock], nz, DataCopyParams(8, rows, columnStride - rows, kSide - rows));
            out.FreeTensor(nz);
        }
    }
}
