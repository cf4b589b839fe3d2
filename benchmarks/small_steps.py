"""Scalar accesses and 32-byte tiles, with every check on, beside an earlier revision of this repository."""

import argparse
import contextlib
import io
import os
import statistics
import subprocess
import sys
import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
TIMER = Path(__file__).with_name("small_steps_timer.py")
# How many times as fast as 38e2480 each kernel is meant to be.
TARGETS = {"ScalarsInUb": 5, "ScalarsInGlobalMemory": 5, "ScalarsScattered": 5, "OneBlockTiles": 3}


def git(*arguments: str) -> bytes:
    return subprocess.run(["git", "-C", CHECKOUT, *arguments], stdout=subprocess.PIPE, check=True).stdout


def unpacked(revision: str) -> Path:
    """The revision's sources, under build/. They compile their own simulator when first used."""
    commit = git("rev-parse", "--verify", f"{revision}^{{commit}}").decode().strip()
    folder = CHECKOUT / "build" / "baselines" / commit[:12]
    if not folder.exists():
        unfinished = folder.with_suffix(".tmp")
        with tarfile.open(fileobj=io.BytesIO(git("archive", commit))) as archive:
            archive.extractall(unfinished)
        unfinished.rename(folder)
    return folder


@contextlib.contextmanager
def timer_in(checkout: Path) -> Iterator[Callable[[str], float]]:
    """Two simulators cannot share a process, so each is asked through a pipe."""
    environment = os.environ | {"PYTHONPATH": str(checkout / "scripts"), "OPSMATH_SIM_THREADS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, TIMER], env=environment, text=True, **pipes) as process:

        def nanoseconds(kernel: str) -> float:
            print(kernel, file=process.stdin, flush=True)
            if not (answer := process.stdout.readline()):
                raise SystemExit(f"{kernel} failed in {checkout}")
            return float(answer)

        yield nanoseconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", nargs="?", default="38e2480", help="a git revision (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=15)
    arguments = parser.parse_args()

    with timer_in(unpacked(arguments.baseline)) as before, timer_in(CHECKOUT) as now:
        print(f"| Kernel | {arguments.baseline}, ns an element | Now | Times as fast | Target |\n|---|---|---|---|---|")
        for kernel, target in TARGETS.items():
            # They take turns, so that a change in the machine's load meets both. The first round warms up.
            rounds = [(before(kernel), now(kernel)) for _ in range(arguments.rounds + 1)][1:]
            old, new = map(statistics.median, zip(*rounds, strict=True))
            ratio = statistics.median(first / second for first, second in rounds)
            print(f"| {kernel} | {old:.1f} | {new:.1f} | {ratio:.2f} | {target} |", flush=True)


if __name__ == "__main__":
    main()
