"""An operator under test, with all that another process needs to find it again."""

import os
import shlex
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from opsmath.base.errors import OpsmathError, UsageError
from opsmath.build.result import Build, Built, failure_of
from opsmath.cases.case import Case
from opsmath.cases.spec import Spec, read_spec
from opsmath.operator.model import Operator
from opsmath.operator.op_yaml import FILE_NAME

if TYPE_CHECKING:  # the process that only describes subjects does without NumPy
    from opsmath.calling.operator import LoadedOperator
    from opsmath.cases.reference import Reference


@dataclass(frozen=True)
class Subject:
    operator: Operator
    spec: Spec
    folder: Path  # of its sources
    tree: Path  # vendors/V
    reference: str | None = None
    reference_folders: tuple[Path, ...] = ()
    seed: int = 0
    command: tuple[str, ...] = ()  # verifies this operator in the same way
    cases: tuple[Case, ...] | None = field(default=None, compare=False)  # instead of derived ones
    notes: tuple[str, ...] = ()

    def repeat_command(self, case: Case) -> str:
        return f"{shlex.join(self.command)} --case={shlex.quote(case.to_json())}"


def subject_of(built: Built, tree: Path, settings: Path | None = None, reference: str | None = None) -> Subject:
    """`settings` is an op.yaml to take the test specification from, instead of the operator's own."""
    if settings and not settings.is_file():
        raise UsageError(f"--settings: {settings} is not a file")
    spec = read_spec(settings or built.folder.path / FILE_NAME, built.operator)
    beside = (settings.parent,) if settings else ()
    # An operator's own op.yaml means the same from any folder.
    here = (Path.cwd(),) if reference or settings else ()
    folders = (*beside, built.folder.path, *here)
    return Subject(built.operator, spec, built.folder.path, tree, reference or spec.reference, folders)


def with_spec_failures(build: Build) -> Build:
    """An operator with a mistake in its test specification counts as failed, and does not stop the others."""
    failures = []
    for built in build.built:
        try:
            subject_of(built, build.tree)
        except OpsmathError as error:
            failures.append(failure_of(built.folder, error))
    return build.with_failures(failures)


class Bench:
    """A subject, loaded. It lives in a worker, since whatever touches the operator may crash."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.operator = subject.operator
        self.spec = subject.spec

    def without_reference(self) -> "Bench":
        other = Bench(self.subject)
        other.loaded, other.reference = self.loaded, None
        return other

    @cached_property
    def loaded(self) -> "LoadedOperator":
        from opsmath.calling.package import load

        package = load(self.subject.tree)
        package.runtime.contain_host_crashes(False)  # a new worker is safer, and a crash must not pass for a refusal
        return package[self.operator.name]

    @cached_property
    def reference(self) -> "Reference | None":
        from opsmath.cases.loading import find_reference, unloadable
        from opsmath.cases.reference import GOLDEN

        if self.subject.reference is not None:
            return find_reference(self.subject.reference, self.operator, self.subject.reference_folders)
        if os.path.lexists(golden := self.subject.folder / GOLDEN):
            try:
                return find_reference(str(golden), self.operator, ())
            except UsageError as error:  # this operator's cases fail, and the others still run
                return unloadable(str(GOLDEN), str(error))
        return None
