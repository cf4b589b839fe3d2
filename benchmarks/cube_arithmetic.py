"""Simulated Mmads, with every check on, beside NumPy's matrix library on tiles of the same size.

Set OPENBLAS_NUM_THREADS=1. OPSMATH_SIM_HOST_ISA and OPENBLAS_CORETYPE choose the instruction set of each.
"""

import hashlib
import time

import numpy as np

from benchmarks.floor_speed import median_times
from opsmath.direct import compile_kernels

M, N, K, PRODUCTS = 128, 256, 64, 4096
KERNEL = """
#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __cube__ void multiply(uint64_t m, uint64_t n, uint64_t k, uint64_t products)
{
    const LocalTensor<half> a(TPosition::A2, 0, m * k), b(TPosition::B2, 0, k * n);
    const LocalTensor<float> c(TPosition::CO1, 0, m * n);
    InitConstValue(a, InitConstValueParams<half>(1, m * k / 256, 0, half(0.3f)));
    InitConstValue(b, InitConstValueParams<half>(1, k * n / 256, 0, half(0.7f)));
    PipeBarrier<PIPE_ALL>();
    for (uint64_t product = 0; product < products; ++product) {
        Mmad(c, a, b, MmadParams(m, n, k, 0, false, product % 32 == 0));
    }
}
"""


def main() -> None:
    kernels, random = compile_kernels(KERNEL), np.random.default_rng(0)
    a, b = (random.normal(size=shape).astype(np.float16).astype(np.float32) for shape in ((M, K), (K, N)))
    c = a @ b

    def with_numpy() -> None:
        for _ in range(PRODUCTS):
            np.matmul(a, b, out=c)

    ours, theirs = median_times(
        5, lambda: kernels.run("multiply", M, N, K, PRODUCTS), with_numpy, clock=time.process_time
    )
    print(f"Mmad {ours * 1e3:.0f} ms, NumPy {theirs * 1e3:.0f} ms of processor time: a ratio of {ours / theirs:.2f}")
    print(f"NumPy's result has the digest {hashlib.sha256(c.tobytes()).hexdigest()[:8]}")


if __name__ == "__main__":
    main()
