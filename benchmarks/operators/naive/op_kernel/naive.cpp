#include "kernel_operator.h"
#include "naive_tiling_data.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void naive(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(NaiveTilingData);
    GET_TILING_DATA_WITH_STRUCT(NaiveTilingData, data, tiling);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    pipe.InitBuffer(in, 1, data.tile * sizeof(float));
    pipe.InitBuffer(out, 1, data.tile * sizeof(float));
    GlobalTensor<float> from;
    GlobalTensor<float> to;
    from.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
    to.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
    for (int64_t start = GetBlockIdx() * data.tile; start < data.total; start += GetBlockNum() * data.tile) {
        const auto count = static_cast<uint32_t>(data.total - start < data.tile ? data.total - start : data.tile);
        const DataCopyExtParams elements{1, count * 4, 0, 0, 0};
        LocalTensor<float> source = in.AllocTensor<float>();
        DataCopyPad(source, from[start], elements, {});
        in.EnQue(source);
        source = in.DeQue<float>();
        if (data.peek != 0 && source.GetValue(0) < 0) {
            Maxs(source, source, -80.0F, count);
        }
        LocalTensor<float> result = out.AllocTensor<float>();
        Muls(result, source, -1.0F, count);
        in.FreeTensor(source);
        Exp(result, result, count);
        Adds(result, result, 1.0F, count);
        Reciprocal(result, result, count);
        out.EnQue(result);
        result = out.DeQue<float>();
        DataCopyPad(to[start], result, elements);
        out.FreeTensor(result);
    }
}
