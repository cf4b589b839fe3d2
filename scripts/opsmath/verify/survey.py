"""What the families know of an operator, and their way to ask it more."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from opsmath.cases.case import Case
from opsmath.cases.plain import is_shaped, stated_case
from opsmath.cases.subject import Bench, Subject
from opsmath.cases.worker import Worker, WorkerDiedError
from opsmath.operator.model import Shape
from opsmath.verify.waits import has_timed_wait

_Q = TypeVar("_Q")
_T = TypeVar("_T")


@dataclass(frozen=True)
class Facts:
    """What only a process that has loaded the operator and its reference can tell."""

    simulated: bool
    reference: str | None
    followed_attributes: tuple[str, ...]  # those that can be varied without the reference falling out of step


def facts_of(bench: Bench) -> Facts:
    reference = bench.reference if bench.operator.outputs or has_timed_wait(bench) else None
    followed = tuple(a.name for a in bench.operator.attributes if reference is None or reference.takes(a.name))
    return Facts(bench.loaded.runtime.simulated, reference.name if reference else None, followed)


class Survey:
    def __init__(self, subject: Subject, worker: Worker, facts: Facts) -> None:
        self.subject, self.worker, self.facts = subject, worker, facts
        self.operator, self.spec = subject.operator, subject.spec
        self.hung = False
        self.notes: list[str] = []  # for the report
        self.tiles: dict[tuple[str, ...], int] = {}  # by dtype row: the longest copy that was seen, in elements
        self._rows_by_note: dict[str, list[str]] = {}

    def note_of_row(self, row: str, note: str) -> None:
        self._rows_by_note.setdefault(note, []).append(row)

    def all_notes(self) -> list[str]:
        return [*(f"{', '.join(rows)}: {note}" for note, rows in self._rows_by_note.items()), *self.notes]

    @property
    def derives_shapes(self) -> bool:
        return self.spec.derive_shapes and any(is_shaped(p, self.spec) for p in self.operator.inputs)

    def ask(self, question: Callable[[Bench, _Q], _T], about: _Q) -> _T | None:
        """A crash is no answer. The cases will meet it again and report it."""
        try:
            return None if self.hung else self.worker.run(question, self.subject, about)
        except WorkerDiedError as death:
            self.hung = death.hung
            return None

    def usual(self, plain: Case) -> Case:
        """A call that the operator must take."""
        return plain if self.spec.derive_shapes else next(self.examples(plain))

    def at(self, plain: Case, shape: Shape) -> Case:
        """In this shape, with leading ones or flattened if the operator takes only other ranks."""
        lowest = len(plain.common_shape or ())
        padded = (1,) * (lowest - len(shape)) + shape
        if len(padded) in self.spec.ranks:
            return plain.with_shape(padded)
        return plain.with_size(math.prod(shape)) if lowest else plain

    def examples(self, plain: Case) -> Iterator[Case]:
        for number, example in enumerate(self.spec.examples, 1):
            yield named(stated_case(self.operator, plain, example), "example", str(number))

    def can_be_inplace(self, case: Case) -> bool:
        return self.operator.contract.inplace and case.dtypes[0] == case.dtypes[len(self.operator.inputs)]


def named(case: Case, family: str, label: str = "") -> Case:
    return replace(case, family=family, label=label)


def shape_text(shape: Shape) -> str:
    return "x".join(map(str, shape)) or "scalar"
