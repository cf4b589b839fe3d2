"""The simulator's speed: Floor through aclnn, with every check on, beside NumPy on the same bytes."""

import argparse
import resource
import statistics
import time
from collections.abc import Callable

import numpy as np

import opsmath
from opsmath.base.paths import ROOT
from opsmath.build import build_operators
from opsmath.calling.operator import LoadedOperator
from opsmath.calling.tensor import Tensor, numpy_dtype
from opsmath.options import Options


def median_times(rounds: int, *calls: Callable[[], object]) -> list[float]:
    """The calls take turns, so that a change in the machine's load meets them all. The first round warms up."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(rounds + 1):
        for call, taken in zip(calls, times, strict=True):
            start = time.perf_counter()
            call()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[1:]) for taken in times]


def launcher(floor: LoadedOperator, x: np.ndarray) -> Callable[[], None]:
    """Both phases and the wait, on tensors that are already on the device."""
    source, target = Tensor.upload(floor.runtime, x), Tensor.empty(floor.runtime, x.shape, x.dtype)

    def launch() -> None:
        floor.prepare(source, out=target).launch()
        floor.runtime.stream.synchronize()

    launch()
    if not np.array_equal(target.part(0, (min(x.size, 2**16),)).download(), np.floor(x[: 2**16])):
        raise SystemExit("Floor gave a wrong result")
    return launch


def values(elements: int, dtype: str) -> np.ndarray:
    return np.resize(np.random.default_rng(0).normal(0, 100, 2**16).astype(numpy_dtype(dtype)), elements)


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--elements", type=int, default=2**24)
    elements = parser.parse_args().elements
    floor = opsmath.load(build_operators(Options(ops=("floor",), workspace=ROOT, backend="sim")).tree).floor

    print("| dtype | Simulated Floor | numpy.copyto | Ratio | numpy.floor |\n|---|---|---|---|---|")
    for dtype in ("float32", "float16", "bfloat16"):
        x = values(elements, dtype)
        y = np.empty_like(x)
        # As plain bytes, since NumPy may copy a foreign dtype element by element.
        ours, copy = median_times(21, launcher(floor, x), lambda x=x, y=y: np.copyto(y.view("u1"), x.view("u1")))
        (plain,) = median_times(3, lambda x=x, y=y: np.floor(x, out=y))
        print(f"| {dtype} | {ours * 1e3:.2f} ms | {copy * 1e3:.2f} ms | {ours / copy:.2f} | {plain * 1e3:.2f} ms |")

    (tiny,) = median_times(2000, launcher(floor, values(8, "float32")))
    print(f"\nA launch on 8 elements, from Python: {tiny * 1e6:.0f} µs")

    del x, y
    (once,) = median_times(11, launcher(floor, values(elements, "float32")))
    large = values(10 * elements, "float32")
    (tenfold,) = median_times(5, launcher(floor, large))
    beyond = (peak_bytes() - 3 * large.nbytes) / 2**20
    print(f"Ten times the size takes {tenfold / once:.1f} times as long")
    print(f"Peak memory beyond the two tensors and the host's input, Python included: {beyond:.0f} MiB")


if __name__ == "__main__":
    main()
