"""An operator under test, with all that another process needs to find it again."""

import shlex
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import opsmath
from opsmath.errors import UsageError
from opsmath.model import Operator
from opsmath.verify.case import Case

if TYPE_CHECKING:  # the process that only describes subjects does without NumPy
    from opsmath.calling.operator import LoadedOperator
    from opsmath.verify.reference import Reference


@dataclass(frozen=True)
class Subject:
    operator: Operator  # with the settings to verify by
    folder: Path  # of its sources
    tree: Path  # vendors/V
    checks_shapes: bool = False  # its wrapper refuses an output in the wrong shape
    reference: str | None = None
    reference_folders: tuple[Path, ...] = ()
    seed: int = 0
    command: tuple[str, ...] = ()  # verifies this operator in the same way
    cases: tuple[Case, ...] | None = field(default=None, compare=False)  # instead of derived ones
    notes: tuple[str, ...] = ()

    def repeat_command(self, case: Case) -> str:
        return f"{shlex.join(self.command)} --case={shlex.quote(case.to_json())}"


class Bench:
    """A subject, loaded. It lives in a worker, since whatever touches the operator may crash."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.operator = subject.operator
        self.settings = subject.operator.settings

    @cached_property
    def loaded(self) -> "LoadedOperator":
        package = opsmath.load(self.subject.tree)
        package.runtime.contain_host_crashes(False)  # a new worker is safer, and a crash must not pass for a refusal
        return package[self.operator.name]

    @cached_property
    def reference(self) -> "Reference | None":
        from opsmath.verify.reference import GOLDEN, find_reference, unloadable

        if self.subject.reference is not None:
            return find_reference(self.subject.reference, self.operator, self.subject.reference_folders)
        if (golden := self.subject.folder / GOLDEN).is_file():
            try:
                return find_reference(str(golden), self.operator, ())
            except UsageError as error:  # this operator's cases fail, and the others still run
                return unloadable(str(GOLDEN), str(error))
        return None
