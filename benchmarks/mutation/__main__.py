"""How many mutants of our operators and templates --verify kills, and whether it passes them unmutated."""

import argparse
import itertools
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from benchmarks.mutation.bench import Bench, in_workers, seed_key
from benchmarks.mutation.equivalents import read_equivalents
from benchmarks.mutation.report import Report
from benchmarks.mutation.results import read_results
from benchmarks.mutation.targets import Mutant, Target, all_targets, mutants_of
from opsmath.base.files import claimed
from opsmath.base.paths import ROOT
from opsmath.base.tools import default_jobs, run_tool
from opsmath.build.simulator import build_simulator
from opsmath.options import Options

_T = TypeVar("_T")
_WORK = ROOT / "build" / "mutation"
_BATCH = 12  # runs of one operator that stay on one worker, so that few operators are built by several


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.mutation", description=__doc__)
    add = parser.add_argument
    add("--ops", type=lambda text: text.split(","), metavar="A,B", help="only these operators")
    add("--only", nargs="+", default=[], metavar="TEXT", help="run the mutants with one of these in their name or key")
    add("--all", action="store_true", help="every mutant, in place of the fixed sample")
    add("--again", choices=("all", "missed"), help="also run those that have a result: all, or those not yet killed")
    add("--skip-listed", action="store_true", help="leave out those listed as equivalent, which the score ignores")
    add("--list", action="store_true", help="print the mutants, and run none")
    add("--report", action="store_true", help="count the results so far, and run nothing")
    add("--seeds", type=int, metavar="N", help="verify the operators unmutated, with the seeds 0 to N - 1")
    add("--timeout", type=float, default=10, metavar="SECONDS", help="for each case of a mutant (10)")
    add("-j", type=int, default=default_jobs(), dest="jobs", metavar="N", help="workers (one for each processor)")
    return parser.parse_args()


def _run(
    work: Callable[[Bench, Sequence[_T]], None], groups: Iterable[Sequence[_T]], log: Path, jobs: int, timeout: float
) -> bool:
    """Whether every run was made."""
    revision = run_tool(["git", "-C", ROOT, "describe", "--always", "--dirty"]).output.strip()
    benches = [Bench(_WORK / f"worker{number}", log, revision, timeout) for number in range(jobs)]
    batches = [group[start : start + _BATCH] for group in groups for start in range(0, len(group), _BATCH)]
    os.environ["OPSMATH_SIM_THREADS"] = str(max(1, default_jobs() // jobs))
    with claimed(_WORK):
        errors = dict.fromkeys(in_workers(benches, work, batches))
    for error in errors:
        print(error, file=sys.stderr)
    return not errors


def _try_seeds(targets: Sequence[Target], arguments: argparse.Namespace) -> bool:
    log = _WORK / "seeds.jsonl"
    runs = {seed_key(target, seed): (target, seed) for target in targets for seed in range(arguments.seeds)}
    done = {} if arguments.again == "all" else read_results(log)
    due = [run for key, run in runs.items() if key not in done or (arguments.again and done[key].fate != "survived")]
    if due and not arguments.report:
        groups = ([run for run in due if run[0] is target] for target in targets)
        _run(Bench.try_seeds, groups, log, arguments.jobs, Options().timeout)
    results = [result for key, result in read_results(log).items() if key in runs]
    alarms = [result for result in results if result.fate != "survived"]
    for alarm in alarms:
        print(f"FAILED {alarm.key}: {alarm.verdict or alarm.fate}: {alarm.detail}")
    revisions = ", ".join(dict.fromkeys(result.revision for result in results))
    print(f"{len(results) - len(alarms)} of {len(runs)} runs passed, on {revisions}")
    return len(results) == len(runs) and not alarms


def _try_mutants(targets: Sequence[Target], arguments: argparse.Namespace) -> bool:
    log, simulator = _WORK / "mutants.jsonl", build_simulator()
    every = [mutant for target in targets for mutant in mutants_of(target, simulator)]
    equivalents, done = read_equivalents(), read_results(log)
    if arguments.only:
        chosen = [m for m in every if any(text in m.name or text in m.key for text in arguments.only)]
    else:
        chosen = [mutant for mutant in every if arguments.all or mutant.in_sample]
    if arguments.list:
        for mutant in chosen:
            effect = equivalents[mutant.key].effect if mutant.key in equivalents else "-"
            print(mutant.name, mutant.change.kind, effect, mutant.key, sep="\t")
        return True

    def is_due(mutant: Mutant) -> bool:
        if arguments.report or (arguments.skip_listed and mutant.key in equivalents):
            return False
        if arguments.only or arguments.again == "all" or mutant.key not in done:
            return True
        missed = done[mutant.key].fate in ("survived", "undecided") and mutant.key not in equivalents
        return arguments.again == "missed" and missed

    groups = [list(group) for _, group in itertools.groupby(filter(is_due, chosen), lambda m: m.target.name)]
    complete = not groups or _run(Bench.try_mutants, groups, log, arguments.jobs, arguments.timeout)
    keys, names = {mutant.key for mutant in every}, {target.name for target in targets}
    stale = [key for key in equivalents if key not in keys and (not arguments.ops or key.partition("/")[0] in names)]
    report = Report(chosen, read_results(log), equivalents)
    print(report.text(stale))
    return complete and report.meets_goal and not stale


def main() -> int:
    arguments, targets = _arguments(), {target.name: target for target in all_targets()}
    if unknown := set(arguments.ops or ()) - set(targets):
        sys.exit(f"unknown operator {', '.join(sorted(unknown))}; choose from {', '.join(targets)}")
    chosen = [targets[name] for name in arguments.ops or targets]
    return int(not (_try_seeds if arguments.seeds else _try_mutants)(chosen, arguments))


if __name__ == "__main__":
    sys.exit(main())
