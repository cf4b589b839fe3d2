"""The modelled time of reductions, with L2 cold, over the roofline."""

import argparse
import sys

from benchmarks.built_ins import modelled_times
from opsmath.base.errors import OpsmathError
from opsmath.base.paths import ROOT
from opsmath.build.packages import build_each
from opsmath.build.report import print_failures
from opsmath.build.request import build_request, for_timing
from opsmath.cases.subject import subject_of
from opsmath.cases.worker import in_worker
from opsmath.options import Options
from opsmath.profile.request import requested_case

_TIME_LIMIT_SECONDS = 600
CALLS = [
    ([4096, 4100], [1]),
    ([4099, 4099], [0]),
    ([17_000_001], [0]),
    ([170_000, 100], [1]),
    ([2_500_000, 7], [1]),
    ([6_000_000, 3], [0]),
    ([127, 257, 523], [1]),
    ([200_000, 5, 17], [1]),
    ([9, 8, 7, 8, 9, 8, 9, 8], [0, 2, 4, 6]),
    ([64, 64], [1]),
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--op", default="reduce_sum", help="an operator whose first attribute is `dims` or `dim`")
    parser.add_argument("--dtypes", nargs="+", default=["float32", "float16"])
    parser.add_argument("--chip", default="Ascend910B2")
    options = parser.parse_args()
    request = for_timing(build_request(Options(ops=(options.op,), workspace=ROOT, backend="sim")))
    [build] = build_each(request, request.search.with_kernels((options.op,)), on_demand=True)
    if print_failures(build.failures):
        return 1
    subject = subject_of(build.built[0], build.tree)
    attribute = subject.operator.attributes[0]

    print("Modelled time over the roofline. Nothing was measured.\n")
    print(f"| Shape | Axes | {' | '.join(options.dtypes)} |\n{'|---' * (2 + len(options.dtypes))}|")
    for shape, dims in CALLS:
        if attribute.kind == "list_int" or len(dims) == 1:
            axes = f"{attribute.name}={dims if attribute.kind == 'list_int' else dims[0]}"
            ratios = []
            for dtype in options.dtypes:
                case = requested_case(subject.operator, subject.spec, [dtype], [f"x={shape}"], [axes])
                ours, least = in_worker(_TIME_LIMIT_SECONDS, modelled_times, subject, case, options.chip)
                ratios.append(f"{ours / least:.2f}")
            print(f"| {shape} | {dims} | {' | '.join(ratios)} |", flush=True)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OpsmathError as error:
        sys.exit(str(error))
