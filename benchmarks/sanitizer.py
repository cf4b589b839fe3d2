"""How the simulator's time grows with size, all checks on, for several ways of moving data."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role

BLOCKS = 8
GROWTH = 10
SIZES = {
    "LargeTiles": 2**22,
    "OneBlockTiles": 2**19,
    "StridedCopies": 2**20,
    "ScalarsInUb": 2**18,
    "ScalarsInOrder": 2**18,
    "ScalarsScattered": 2**18,
    "RawInOrder": 2**18,
}


def best_seconds(action: Callable[[], object]) -> float:
    """Processor time, summed over threads, which other load on the machine disturbs least."""
    times = []
    for _ in range(3):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    kernels = compile_kernels(Path(__file__).with_suffix(".cpp"), "-O2")
    print(f"{'kernel':<18}{'elements':>12}{'ns each':>10}{'x copyto':>10}{f'x time at 1/{GROWTH}':>16}")
    for name, small in SIZES.items():
        seconds = []
        for count in (small, GROWTH * small):
            x, y = (np.ones(count + 16, np.float32) for _ in range(2))
            x, y = (array[-array.ctypes.data % 64 // 4 :][:count] for array in (x, y))
            seconds.append(best_seconds(partial(kernels.run, name, Tensor(x, Role.INPUT), y, count, blocks=BLOCKS)))
        copy = best_seconds(partial(np.copyto, y, x))
        print(
            f"{name:<18}{count:>12,}{seconds[1] / count * 1e9:>10.1f}{seconds[1] / copy:>10.1f}"
            f"{seconds[1] / seconds[0]:>16.1f}"
        )


if __name__ == "__main__":
    main()
