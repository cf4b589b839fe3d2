"""The modelled time of our operators on the Ascend 950, with L2 cold, beside the roofline."""

import argparse
import sys
from typing import NamedTuple

from benchmarks.built_ins import modelled_times
from opsmath.base.errors import OpsmathError
from opsmath.base.paths import ROOT
from opsmath.build.packages import build_each
from opsmath.build.report import print_failures
from opsmath.build.request import build_request, for_timing
from opsmath.cases.subject import subject_of
from opsmath.cases.worker import in_worker
from opsmath.chips import default_chip
from opsmath.options import Options
from opsmath.profile.request import requested_case

_TIME_LIMIT_SECONDS = 600
_SQUARE = "[2048,2048]"


class Call(NamedTuple):
    operator: str
    dtype: str
    shapes: tuple[str, ...] = (_SQUARE,) * 3  # of as many inputs as the operator has
    attributes: tuple[str, ...] = ()


CALLS = [
    Call("floor", "float16"),
    Call("sigmoid", "float16"),
    Call("mul", "int64"),
    Call("mul", "int8"),
    Call("maximum", "int64"),
    Call("maximum", "float16", ("[1000000,3]", "[1000000,1]")),
    Call("maximum", "float16", ("[2049,1]", "[1,1023]")),
    Call("maximum", "float16", ("[32,2048,7,7]", "[1,2048,1,1]")),
    Call("less", "int32"),
    Call("less", "int64"),
    Call("select", "int64"),
    Call("reduce_sum", "int64", attributes=("dims=[1]",)),
    Call("reduce_sum", "float16", attributes=("dims=[1]",)),
    Call("reduce_sum", "float16", ("[40000,100]",), ("dims=[1]",)),
    Call("reduce_max", "int64", attributes=("dims=[0]",)),
    Call("reduce_max", "int8", attributes=("dims=[1]",)),
    Call("arg_max", "float16", attributes=("dim=1",)),
    Call("arg_max", "float16", attributes=("dim=0",)),
    Call("softmax", "float16", attributes=("dim=1",)),
    Call("softmax", "float16", ("[40000,100]",), ("dim=1",)),
    Call("softmax", "float16", attributes=("dim=0",)),
    Call("cumsum", "float16", attributes=("dim=0",)),
    Call("cumsum", "float16", attributes=("dim=1",)),
    Call("cumsum", "int64", attributes=("dim=1",)),
]


def main() -> int:
    names = list(dict.fromkeys(call.operator for call in CALLS))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ops", nargs="+", choices=names, default=names)
    chosen, chip = parser.parse_args().ops, default_chip("ascend950")
    request = for_timing(build_request(Options(workspace=ROOT, backend="sim", soc="ascend950", chip=chip)))

    print(f"| Operator | dtype | Call | Modelled µs | Roofline µs |\n{'|---' * 5}|")
    for name in chosen:
        [build] = build_each(request, request.search.with_kernels((name,)), on_demand=True)
        if print_failures(build.failures):
            return 1
        subject = subject_of(build.built[0], build.tree)
        for call in (call for call in CALLS if call.operator == name):
            shapes = {each.name: shape for each, shape in zip(subject.operator.inputs, call.shapes, strict=False)}
            texts = [f"{each}={shape}" for each, shape in shapes.items()]
            dtypes = [f"{list(shapes)[-1]}={call.dtype}"]
            case = requested_case(subject.operator, subject.spec, dtypes, texts, call.attributes)
            ours, least = in_worker(_TIME_LIMIT_SECONDS, modelled_times, subject, case, chip)
            words = " ".join([*dict.fromkeys(shapes.values()), *call.attributes])
            print(f"| {name} | {call.dtype} | {words} | {ours:.1f} | {least:.1f} |", flush=True)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OpsmathError as error:
        sys.exit(str(error))
