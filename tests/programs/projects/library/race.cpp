#include "kernel_operator.h"

// Right only where the compiler adds the barrier.
__global__ __aicore__ void race()
{
    AscendC::LocalTensor<float> tile(AscendC::TPosition::VECCALC, 0, 64);
    AscendC::Duplicate(tile, 1.0f, 64);
    AscendC::Adds(tile, tile, 1.0f, 64);
}
