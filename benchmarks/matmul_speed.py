"""MatMul in float16: the simulator's speed with every check on, beside NumPy, and its modelled share of the peak."""

import argparse
import time

import numpy as np

import opsmath
from benchmarks.floor_speed import RUNS, median_times
from opsmath.base.paths import ROOT
from opsmath.build import build_operators
from opsmath.build.packages import build_each
from opsmath.build.request import build_request, for_timing
from opsmath.calling.tensor import Tensor
from opsmath.cases.case import Case
from opsmath.cases.subject import Bench, subject_of
from opsmath.cases.worker import in_worker
from opsmath.chips import DEFAULT_CHIP
from opsmath.options import Options
from opsmath.profile.modelled import profile_case
from opsmath.profile.request import requested_case

OPTIONS = Options(ops=("mat_mul",), workspace=ROOT, backend="sim")
MOST_RATIO, LEAST_SHARE = 5, 0.8
_ROUNDS, _TIME_LIMIT_SECONDS = 3, 600
# BLAS's threads spin for a while after a product, and would take processors from the simulator's.
_PAUSE_SECONDS = 0.2


def print_speed(side: int) -> None:
    mat_mul = opsmath.load(build_operators(OPTIONS).tree).mat_mul
    a, b = np.random.default_rng(0).uniform(-1, 1, (2, side, side)).astype(np.float16)
    wide_a, wide_b, wide_y = a.astype(np.float32), b.astype(np.float32), np.empty((side, side), np.float32)
    x1, x2, y = (Tensor.upload(mat_mul.runtime, each) for each in (a, b, np.zeros_like(a)))

    def simulate() -> None:
        mat_mul.prepare(x1, x2, out=y).launch()
        mat_mul.runtime.stream.synchronize()

    calls = simulate, lambda: np.matmul(wide_a, wide_b, out=wide_y), lambda: time.sleep(_PAUSE_SECONDS)
    runs = np.array([median_times(_ROUNDS, *calls)[:2] for _ in range(RUNS)]) * 1e3
    work = np.divide(*median_times(_ROUNDS, *calls, clock=time.process_time)[:2])
    if not np.allclose(y.download(), wide_y, rtol=2**-10, atol=2**-10):
        raise SystemExit("MatMul gave a wrong result")
    (ours, numpy), ratios = np.median(runs, axis=0), runs[:, 0] / runs[:, 1]
    print(f"{side}^3, simulated with every check on: {ours:.0f} ms. numpy.matmul in float32: {numpy:.0f} ms")
    print(f"Ratio: {np.median(ratios):.2f} ({ratios.min():.2f} to {ratios.max():.2f}); the target is {MOST_RATIO}")
    print(f"Ratio of processor time: {work:.2f}")


def _modelled(bench: Bench, case: Case, chip: str) -> tuple[float, float]:
    summary = profile_case(bench, case, chip, warm=False, with_sweep=False).summary
    assert summary.operations
    return summary.duration, summary.operations.fraction


def print_share(side: int, chip: str) -> None:
    request = for_timing(build_request(OPTIONS))
    (build,) = build_each(request, request.search.with_kernels(OPTIONS.ops))
    subject = subject_of(build.built[0], build.tree)
    case = requested_case(subject.operator, subject.spec, ["float16"], [f"{side},{side}"])
    duration, share = in_worker(_TIME_LIMIT_SECONDS, _modelled, subject, case, chip)
    print(f"{side}^3, modelled on an {chip} with L2 cold: {duration:.0f} µs")
    print(f"Share of the cube's peak: {share:.1%}; the target is {LEAST_SHARE:.0%}\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulated", type=int, default=2048, metavar="SIDE", help="0 leaves it out")
    parser.add_argument("--modelled", type=int, default=4096, metavar="SIDE", help="0 leaves it out")
    parser.add_argument("--chip", default=DEFAULT_CHIP, help="for the model")
    options = parser.parse_args()
    if options.modelled:  # first, since it forks
        print_share(options.modelled, options.chip)
    if options.simulated:
        print_speed(options.simulated)


if __name__ == "__main__":
    main()
