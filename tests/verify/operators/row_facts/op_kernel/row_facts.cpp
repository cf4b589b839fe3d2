// The maximum of each row, its first place, and the variance. The naive way is right on most data.
#include "kernel_operator.h"
#include "row_facts_tiling_data.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void row_facts(GM_ADDR x, GM_ADDR top, GM_ADDR place, GM_ADDR variance,
                                                GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(RowFactsTilingData);
    GET_TILING_DATA(data, tiling);
    GlobalTensor<float> values, tops, variances;
    GlobalTensor<int32_t> places;
    values.SetGlobalBuffer((__gm__ float*)x);
    tops.SetGlobalBuffer((__gm__ float*)top);
    places.SetGlobalBuffer((__gm__ int32_t*)place);
    variances.SetGlobalBuffer((__gm__ float*)variance);

    float share = 1.0F / data.length;
    TPipe pipe;
    if (data.way == kByReciprocal) {
        TBuf<> buffer;
        pipe.InitBuffer(buffer, 32);
        const auto lane = buffer.Get<float>();
        Duplicate(lane, static_cast<float>(data.length), 1);
        Reciprocal(lane, lane, 1);
        share = lane.GetValue(0);
    }
    const bool naive = data.way == kNaive;
    for (int64_t row = 0; row < data.rows; ++row) {
        const auto line = values[row * data.length];
        float largest = naive ? 0 : line.GetValue(0), sum = 0, squares = 0;
        int32_t at = 0;
        for (int32_t i = 0; i < data.length; ++i) {
            const float value = line.GetValue(i);
            if (value > largest || (naive && value == largest)) {
                largest = value;
                at = i;
            }
            sum += value;
        }
        const float mean = sum / data.length, centre = naive ? 0 : mean;
        for (int32_t i = 0; i < data.length; ++i) {
            const float distance = line.GetValue(i) - centre;
            squares += distance * distance;
        }
        tops.SetValue(row, largest);
        places.SetValue(row, at);
        variances.SetValue(row, squares * share - (naive ? mean * mean : 0));
    }
}
