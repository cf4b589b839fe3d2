"""Counting the results."""

import statistics
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence

from benchmarks.mutation.equivalents import EFFECTS, Equivalence
from benchmarks.mutation.results import Result
from benchmarks.mutation.targets import Mutant
from opsmath.base.table import aligned

GOAL = 0.95
_COLUMNS = ("unbuilt", "identical", "killed", "listed", "missed", "not run")


class Report:
    def __init__(
        self, mutants: Sequence[Mutant], results: Mapping[str, Result], equivalents: Mapping[str, Equivalence]
    ) -> None:
        self._mutants, self._equivalents = mutants, equivalents
        self._results = {mutant.key: results[mutant.key] for mutant in mutants if mutant.key in results}
        self._counts = Counter(map(self._column, mutants))
        # Either the row is wrong, or --verify raised a false alarm.
        self._contradicted = [m for m in mutants if self._column(m) == "killed" and m.key in equivalents]

    def _column(self, mutant: Mutant) -> str:
        if mutant.key not in self._results:
            return "not run"
        fate = self._results[mutant.key].fate
        if fate in ("survived", "undecided"):
            return "listed" if fate == "survived" and mutant.key in self._equivalents else "missed"
        return fate

    def score(self) -> float:
        killed = self._counts["killed"]
        return killed / max(1, killed + self._counts["missed"])

    @property
    def meets_goal(self) -> bool:
        return self.score() >= GOAL and not self._contradicted

    def text(self, stale: Collection[str]) -> str:
        results = self._results.values()
        listed = Counter(self._equivalents[m.key].effect for m in self._mutants if self._column(m) == "listed")
        verdicts = Counter(result.verdict for result in results if result.fate == "killed")
        seconds = {r.fate: [other.seconds for other in results if other.fate == r.fate] for r in results}
        killed, missed = self._counts["killed"], self._counts["missed"]
        parts = [
            self._table("Kind", lambda mutant: mutant.change.kind),
            self._table("Operator", lambda mutant: mutant.target.name),
            _section("Killed by", [f"{count} {verdict}" for verdict, count in verdicts.most_common()]),
            _section("Listed as equivalent", [f"{count} {EFFECTS[effect]}" for effect, count in listed.items()]),
            _section("Mean processor time", [f"{statistics.mean(each):.1f} s {f}" for f, each in seconds.items()]),
            _section("Revisions", [f"{n} on {name}" for name, n in Counter(r.revision for r in results).items()]),
            _section("Missed", [self._line(m) for m in self._mutants if self._column(m) == "missed"]),
            _section("Killed, though listed as equivalent", [self._line(m) for m in self._contradicted]),
            _section("Rows of the table that match no mutant", stale),
            f"Killed {killed} of the {killed + missed} that change behaviour: {self.score():.1%}.",
        ]
        return "\n\n".join(filter(None, parts))

    def _table(self, title: str, group_of: Callable[[Mutant], str]) -> str:
        counts = Counter((group_of(mutant), self._column(mutant)) for mutant in self._mutants)
        rows = {group: [counts[group, column] for column in _COLUMNS] for group, _ in sorted(counts)}
        rows["all"] = [self._counts[column] for column in _COLUMNS]
        cells = ([group, *map(str, (sum(row), *row))] for group, row in rows.items())
        return aligned([[title, "mutants", *_COLUMNS], *cells])

    def _line(self, mutant: Mutant) -> str:
        detail = self._results[mutant.key].detail.partition("\n")[0]
        return f"{mutant.name} (line {mutant.change.line}) {mutant.key}" + f"\n    {detail}" * bool(detail)


def _section(title: str, lines: Collection[str]) -> str:
    return "\n  ".join([f"{title}:", *lines]) if lines else ""
