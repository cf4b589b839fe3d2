"""Runs each kernel of small_steps.cpp that standard input names, and prints its processor time in ns an element.

small_steps.py starts it with each revision's `opsmath`, so it uses only what all of them have.
"""

import sys
import time
from pathlib import Path

import numpy as np

from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role

ELEMENTS = 2**20
BLOCKS = 8


def aligned_zeros() -> np.ndarray:
    """As device memory is, so that a launch copies nothing."""
    memory = np.zeros(ELEMENTS + 16, np.float32)
    return memory[-memory.ctypes.data % 64 // 4 :][:ELEMENTS]


def main() -> None:
    kernels = compile_kernels(Path(__file__).with_name("small_steps.cpp"), "-Og")  # as an operator's kernels are
    x, y = aligned_zeros(), aligned_zeros()
    x[:] = np.arange(ELEMENTS)
    for line in sys.stdin:
        y[:] = 0
        start = time.process_time()
        kernels.run(line.strip(), Tensor(x, Role.INPUT), y, ELEMENTS, blocks=BLOCKS)
        seconds = time.process_time() - start
        if not np.array_equal(y, x + 1):
            raise SystemExit(f"{line.strip()} gave a wrong result")
        print(seconds / ELEMENTS * 1e9, flush=True)


if __name__ == "__main__":
    main()
