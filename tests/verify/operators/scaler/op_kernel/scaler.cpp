#include "kernel_operator.h"
#include "scaler_tiling_data.h"

using namespace AscendC;

constexpr uint32_t kBufferElements = 16384;

extern "C" __global__ __aicore__ void scaler(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(ScalerTilingData);
    GET_TILING_DATA_WITH_STRUCT(ScalerTilingData, data, tiling);
    TPipe pipe;
    TBuf<TPosition::VECCALC> in, out;
    pipe.InitBuffer(in, kBufferElements * sizeof(DTYPE_X));
    pipe.InitBuffer(out, kBufferElements * sizeof(DTYPE_Y));
    const Fault fault = data.fault;
    const bool inTurns = fault == Fault::RightInTurns || fault == Fault::WrapsLateInTurns ||
                         (fault == Fault::RightInTurnsOnlyWhenHuge && data.total > INT32_MAX);
    const uint64_t begin = GetBlockIdx() * (inTurns ? data.tile : data.perCore);
    const uint64_t step = data.tile * (inTurns ? GetBlockNum() : 1);
    uint64_t end = inTurns || begin + data.perCore > data.total ? data.total : begin + data.perCore;
    if (fault == Fault::TileCountIn16Bits) {
        const uint64_t counted = begin + static_cast<uint16_t>((end - begin + step - 1) / step) * step;
        end = counted < end ? counted : end;
    }
    for (int pass = fault == Fault::RightInTwoPasses ? 0 : 1; pass < 2; ++pass) {
        for (uint64_t at = begin; at < end; at += step) {
            const uint32_t count = end - at < data.tile ? end - at : data.tile;
            int64_t bytes = at * sizeof(DTYPE_X);
            if (fault == Fault::UnsignedBytesBelowLimit || fault == Fault::WrapsLateInTurns ||
                fault == Fault::WrapsLateOnOneCore) {
                bytes = static_cast<uint32_t>(bytes);
            } else if (fault == Fault::SignedBytesBelowLimit) {
                bytes = static_cast<int32_t>(bytes);
            }
            GlobalTensor<DTYPE_X> source;
            GlobalTensor<DTYPE_Y> target;
            source.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(x + bytes));
            target.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_Y*>(y) + at);
            const LocalTensor<DTYPE_X> loaded = in.Get<DTYPE_X>();
            const LocalTensor<DTYPE_Y> result = out.Get<DTYPE_Y>();
            DataCopyPad(loaded, source, {1, static_cast<uint32_t>(count * sizeof(DTYPE_X)), 0, 0, 0}, {});
            PipeBarrier<PIPE_ALL>();
            Muls(result, loaded, static_cast<DTYPE_X>(data.factor), count);
            PipeBarrier<PIPE_ALL>();
            DataCopyPad(target, result, {1, static_cast<uint32_t>(count * sizeof(DTYPE_Y)), 0, 0, 0});
            PipeBarrier<PIPE_ALL>();
        }
    }
}
