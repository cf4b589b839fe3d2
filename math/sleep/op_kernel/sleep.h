#pragma once

#include "kernel_operator.h"

namespace NsSleep {

__aicore__ inline void Spin(int64_t ticks)
{
    if (ticks <= 0) {
        return;
    }
    const int64_t target = AscendC::GetSystemCycle() + ticks;
    int64_t now = 0;
    do {
        now = AscendC::GetSystemCycle();
    } while (now < target);
}

}  // namespace NsSleep
