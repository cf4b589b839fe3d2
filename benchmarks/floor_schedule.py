"""Floor's modelled time, with L2 cold, against the TBE schedule and against a kernel that only copies.

Each baseline is the best of its variants at that size. A ratio above 1 means that Floor is slower.
"""

import argparse
import random
from collections.abc import Iterator

from benchmarks.schedules import Schedule, even_share, tbe_schedule, trace_stream
from opsmath.base.dtypes import BY_NAME
from opsmath.base.paths import ROOT
from opsmath.build.packages import build_together
from opsmath.build.request import build_request, for_timing
from opsmath.cases.subject import Bench, subject_of
from opsmath.chips import Chip, find_chip
from opsmath.options import Options
from opsmath.profile.modelled import modelled_duration
from opsmath.profile.request import requested_case
from opsmath.timing.hardware import Hardware
from opsmath.timing.replay import replay

COPY_FROM = 2**22
# Each power of two, and a ragged size between it and the next.
SIZES = sorted([*(2**power for power in range(8, 29)), *(2**power * 11 // 8 + 77 for power in range(8, 28))])


def tbe_time(elements: int, dtype: str, chip: Chip) -> float:
    schedules = (tbe_schedule(elements, 4, 2, buffers, chip) for buffers in (1, 2))
    return _best(f"floor_{dtype}", schedules, BY_NAME[dtype].bits // 8, chip)


def copy_time(elements: int, dtype: str, chip: Chip) -> float:
    size = elements * BY_NAME[dtype].bits // 8
    share = even_share(size, chip.vector_cores, 512)
    schedules = (Schedule(size, share, tile * 1024, 2, bypass_l2=2 * size > chip.l2_bytes) for tile in (32, 64, 92))
    return _best("copy_uint8", schedules, 1, chip)


def _best(kernel: str, schedules: Iterator[Schedule], element_bytes: int, chip: Chip) -> float:
    hardware = Hardware.of(chip)
    return min(replay(trace_stream(kernel, each, element_bytes, chip), hardware).duration for each in schedules)


def floor_bench() -> Bench:
    request = for_timing(build_request(Options(workspace=ROOT, backend="sim")))
    build = build_together(request, request.search.find(("floor",)))
    return Bench(subject_of(build.built[0], build.tree))


def floor_time(bench: Bench, elements: int, dtype: str, chip: Chip) -> float:
    return modelled_duration(bench, requested_case(bench.operator, bench.spec, [dtype], [str(elements)]), chip.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--largest", type=int, default=SIZES[-1], help="in elements")
    parser.add_argument("--dtypes", nargs="+", default=["float32", "float16", "bfloat16"])
    parser.add_argument("--random", type=int, metavar="N", help="N seeded sizes, even in their logarithm, instead")
    parser.add_argument("--rows", action="store_true", help="print each size")
    options = parser.parse_args()
    sizes = [size for size in SIZES if size <= options.largest]
    if options.random:
        seeded = random.Random(0)
        sizes = sorted(round(SIZES[0] * (options.largest / SIZES[0]) ** seeded.random()) for _ in range(options.random))
    bench = floor_bench()
    print(
        "| Chip | dtype | Over TBE: best | median | worst | Over a copy, from 2^22: worst |\n|---|---|---|---|---|---|"
    )
    for chip in map(find_chip, ("Ascend910B2", "Ascend910B3")):
        for dtype in options.dtypes:
            over_tbe, over_copy = [], []
            for elements in sizes:
                ours = floor_time(bench, elements, dtype, chip)
                over_tbe.append(ours / tbe_time(elements, dtype, chip))
                if elements >= COPY_FROM:
                    over_copy.append(ours / copy_time(elements, dtype, chip))
                if options.rows:
                    print(elements, f"{ours:.2f} µs", *(f"{ratio:.4f}" for ratio in over_tbe[-1:] + over_copy[-1:]))
            over_tbe.sort()
            ratios = over_tbe[0], over_tbe[len(over_tbe) // 2], over_tbe[-1], max(over_copy, default=float("nan"))
            print(f"| {chip.name} | {dtype} | {' | '.join(f'{ratio:.3f}' for ratio in ratios)} |", flush=True)


if __name__ == "__main__":
    main()
