"""The peak memory and the processor time of a profile, against the size of the call.

Each row runs in a process of its own. The kernel is compiled beforehand, and no smaller sizes are swept.
"""

import argparse
import itertools
import os
import resource
import time
from pathlib import Path

from opsmath.base.paths import ROOT
from opsmath.build.packages import build_together
from opsmath.build.request import build_request, for_timing
from opsmath.cases.case import Case
from opsmath.cases.subject import Bench, Subject, subject_of
from opsmath.cases.worker import in_worker
from opsmath.chips import find_chip
from opsmath.options import Options
from opsmath.profile.modelled import trace_case
from opsmath.profile.profile import Profile
from opsmath.profile.request import requested_case
from opsmath.profile.summary import Summary
from opsmath.timing.hardware import Hardware
from opsmath.timing.replay import replay

_CHIP = "Ascend910B2"
_TIME_LIMIT_SECONDS = 1200
# The operator, its attributes, and the powers of two that it is called with.
_KINDS = {
    "Floor": ("floor", [], (22, 26, 31)),
    "naive": ("naive", [], (20, 23, 26)),
    "naive, reading its data": ("naive", ["peek=true", "tile=256"], (22, 24, 28)),
}


def timed_subject(name: str) -> Subject:
    options = Options(ops_dir=Path(__file__).with_name("operators"), workspace=ROOT, backend="sim")
    request = for_timing(build_request(options))
    build = build_together(request, request.search.find((name,)))
    return subject_of(build.built[0], build.tree)


def measure(bench: Bench, case: Case) -> str:
    times = [time.process_time()]
    launch, _ = trace_case(bench, case, _CHIP)
    times.append(time.process_time())
    timeline = replay(launch, Hardware.of(find_chip(_CHIP)))
    times.append(time.process_time())
    profile = Profile("", False, Summary(timeline))
    _ = profile.causes, profile.lines, profile.spans
    times.append(time.process_time())
    cells = [
        launch.manner.name.lower(),
        f"{timeline.sites['instructions'].sum():,}",
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10:.0f}",
        f"{os.fstat(launch.spool.file).st_size / 2**20:.1f}",
        *(f"{after - before:.2f}" for before, after in itertools.pairwise(times)),
    ]
    return " | ".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--largest", type=int, default=2**31, help="in elements")
    options = parser.parse_args()
    print(
        "| Operator | Elements | Run | Instructions | Peak MiB | Trace on disk, MiB | Tracing, s | One replay, s |",
        end="",
    )
    print(" Causes, lines and spans, s |\n" + "|---" * 9 + "|")
    for title, (name, attributes, powers) in _KINDS.items():
        subject = timed_subject(name)
        cases = [
            requested_case(subject.operator, subject.spec, ["float32"], [str(2**n)], attributes) for n in (8, *powers)
        ]
        in_worker(_TIME_LIMIT_SECONDS, measure, subject, cases[0])
        for power, case in zip(powers, cases[1:], strict=True):
            if case.size <= options.largest:
                print(f"| {title} | 2^{power} | {in_worker(_TIME_LIMIT_SECONDS, measure, subject, case)} |", flush=True)


if __name__ == "__main__":
    main()
