#pragma once

#include "along_axis/loop.h"
#include "softmax_tiling_data.h"

struct SoftmaxFormula {
    __aicore__ inline static void Compute(AlongAxis::Lines<float, SoftmaxBuffers>& lines)
    {
        lines.Sub(lines.y, lines.x[0], lines.Max(lines.x[0]));
        AscendC::Exp(lines.y, lines.y, lines.count);
        lines.Mul(lines.y, lines.y, lines.Invert(lines.Sum(lines.y)));
    }
};
