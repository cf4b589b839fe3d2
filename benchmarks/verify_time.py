"""How long --verify of Floor takes, beside an earlier revision of this repository. Both builds are up to date."""

import argparse
import statistics
import sys

from benchmarks.command_times import ROOT, on_floor
from benchmarks.small_steps import unpacked

LIMIT = 3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", nargs="?", default="38e2480", help="a git revision (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()

    verify, baseline = on_floor("--verify"), unpacked(arguments.baseline)
    # They take turns, so that a change in the machine's load meets both. The first round builds.
    rounds = [(verify(baseline), verify(ROOT)) for _ in range(arguments.rounds + 1)][1:]
    old, new = map(statistics.median, zip(*rounds, strict=True))
    ratio = statistics.median(now / before for before, now in rounds)
    print(f"| {arguments.baseline}, seconds | Now | Ratio | Limit |\n|---|---|---|---|")
    print(f"| {old:.2f} | {new:.2f} | {ratio:.2f} | {LIMIT} |")
    return 0 if ratio <= LIMIT else 1


if __name__ == "__main__":
    sys.exit(main())
