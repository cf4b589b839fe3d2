#pragma once

#include "along_axis/loop.h"
#include "cumsum_tiling_data.h"

struct CumsumFormula {
    template <typename T>
    __aicore__ inline static void Compute(AlongAxis::Lines<T, CumsumBuffers>& lines)
    {
        lines.RunningSum(lines.y, lines.x[0]);
    }
};
