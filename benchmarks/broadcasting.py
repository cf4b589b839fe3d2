"""The broadcast schedule's modelled time, with L2 cold, over that of unbroadcast inputs and over the roofline."""

import argparse
import random
import statistics
import sys

import numpy as np

from benchmarks.built_ins import modelled_times
from opsmath.base.errors import OpsmathError
from opsmath.base.paths import ROOT
from opsmath.build.packages import build_each
from opsmath.build.report import print_failures
from opsmath.build.request import build_request, for_timing
from opsmath.cases.subject import Subject, subject_of
from opsmath.cases.worker import in_worker
from opsmath.operator.model import Shape
from opsmath.options import Options
from opsmath.profile.request import requested_case

_SQUARE = (4096, 4096)
_TIME_LIMIT_SECONDS = 600
FAMILIES: dict[str, list[tuple[Shape, Shape]]] = {
    "square": [pair for small in ((1, 4096), (4096, 1), ()) for pair in ((_SQUARE, small), (small, _SQUARE))],
    "awkward": [
        ((1_000_000, 3), (3,)),
        ((1_000_000, 3), (1_000_000, 1)),
        ((400_000, 7), (400_000, 1)),
        ((2049, 513), (1, 513)),
        ((2049, 513), (2049, 1)),
        ((2049, 1), (1, 1023)),
        ((32, 2048, 7, 7), (1, 2048, 1, 1)),
        ((32, 2048, 7, 7), (32, 2048, 1, 1)),
        ((3, 1_000_003), (1, 1_000_003)),
        ((100_000, 5, 3), (100_000, 1, 3)),
        ((500, 67, 67), (500, 1, 67)),
        ((300, 5, 2001), (300, 1, 2001)),
        ((7, 6, 7, 6, 7, 6, 7, 6), (7, 1, 7, 1, 7, 1, 7, 1)),
        ((7, 1, 7, 1, 7, 1, 7, 1), (1, 7, 1, 7, 1, 7, 1, 7)),
        ((33, 65), (65,)),
        ((300, 301), (301,)),
    ],
}


def random_shapes(chance: random.Random) -> tuple[Shape, Shape]:
    """Of 2 to 8 axes and roughly 2^17 to 2^23 elements. In half of the pairs, the first has the output's shape."""
    shares = [chance.random() ** 2 for _ in range(chance.choice((2, 2, 3, 3, 4, 4, 5, 6, 8)))]
    power = chance.uniform(17, 23)
    whole = [max(2, round(2 ** (power * share / sum(shares)))) for share in shares]
    holders = chance.choice((["both", "first"], ["both", "first", "second"]))
    while len(set(held := [chance.choice(holders) for _ in whole])) == 1:
        pass
    first, second = (
        tuple(1 if holder == other else length for length, holder in zip(whole, held, strict=True))
        for other in ("second", "first")
    )
    return first, second


def times(subject: Subject, dtype: str, shapes: tuple[Shape, Shape], chip: str) -> tuple[float, float]:
    """Ours, and the roofline. Select's condition has the second shape."""
    named = {"x1": shapes[0], "x2": shapes[1], "condition": shapes[1]}
    texts = [f"{each.name}={list(named[each.name])}" for each in subject.operator.inputs]
    case = requested_case(subject.operator, subject.spec, [f"x1={dtype}"], texts)
    return in_worker(_TIME_LIMIT_SECONDS, modelled_times, subject, case, chip)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--op", default="maximum", choices=["maximum", "mul", "less", "select"])
    parser.add_argument("--families", nargs="+", choices=FAMILIES, default=list(FAMILIES))
    parser.add_argument("--dtypes", nargs="+", default=["float32", "float16", "bfloat16", "int32", "int8", "int64"])
    parser.add_argument("--chip", default="Ascend910B2")
    parser.add_argument("--random", type=int, metavar="N", help="N seeded pairs of shapes instead")
    options = parser.parse_args()
    pairs = [pair for family in options.families for pair in FAMILIES[family]]
    if options.random:
        chance = random.Random(0)
        pairs = [random_shapes(chance) for _ in range(options.random)]
    request = for_timing(build_request(Options(ops=(options.op,), workspace=ROOT, backend="sim")))
    [build] = build_each(request, request.search.with_kernels((options.op,)))
    if print_failures(build.failures):
        return 1
    subject = subject_of(build.built[0], build.tree)

    print("Modelled time over that of inputs of the output's shape, and over the roofline. Nothing was measured.\n")
    print(f"| Shapes | {' | '.join(options.dtypes)} |\n{'|---' * (1 + len(options.dtypes))}|")
    unbroadcast: dict[tuple[str, Shape], float] = {}
    over_roofline: dict[str, list[float]] = {dtype: [] for dtype in options.dtypes}
    for shapes in pairs:
        whole, cells = np.broadcast_shapes(*shapes), []
        for dtype in options.dtypes:
            if (dtype, whole) not in unbroadcast:
                unbroadcast[dtype, whole] = times(subject, dtype, (whole, whole), options.chip)[0]
            ours, least = times(subject, dtype, shapes, options.chip)
            over_roofline[dtype].append(ours / least)
            cells.append(f"{ours / unbroadcast[dtype, whole]:.2f}, {ours / least:.2f}")
        print(f"| {list(shapes[0])} {list(shapes[1])} | {' | '.join(cells)} |", flush=True)
    cells = [f"{statistics.median(ratios):.2f}, {max(ratios):.2f}" for ratios in over_roofline.values()]
    print(f"| Over the roofline: median, worst | {' | '.join(cells)} |")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OpsmathError as error:
        sys.exit(str(error))
