"""What a build gives to the commands that use it, on either back end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from opsmath.base.errors import OpsmathError
from opsmath.base.toolkit import BackendName
from opsmath.generate.built_ins import Replacement
from opsmath.operator.lookup import OperatorFolder
from opsmath.operator.model import Operator


class BuildError(OpsmathError):
    """One operator did not build. The message is one line; `details` is what the tool printed."""

    def __init__(self, message: str, details: str = "") -> None:
        super().__init__(message)
        self.details = details


@dataclass(frozen=True)
class Built:
    folder: OperatorFolder
    operator: Operator
    replaces: tuple[Replacement, ...] = ()  # its functions that have the names of built-ins


@dataclass(frozen=True)
class Failure:
    folder: OperatorFolder
    message: str  # one line
    details: str = ""
    exit_status: int = 1  # 2 for a mistake in op.yaml or a missing tool


@dataclass(frozen=True)
class Build:
    built: tuple[Built, ...]
    failures: tuple[Failure, ...]
    skipped: tuple[Failure, ...]  # not asked for by name, and written for another SoC
    tree: Path  # vendors/V with the operators that built
    toolkit: Path  # has include/ and lib64/
    environment: dict[str, str]  # the whole environment for a program that calls these operators
    backend: BackendName
    chip: str  # that a simulator package simulates
    namesakes: tuple[Failure, ...] = ()  # built, but would clash in a plain link
    instrumented: bool = False

    @property
    def operators(self) -> tuple[Operator, ...]:
        return tuple(built.operator for built in self.built)

    def with_failures(self, failures: Sequence[Failure]) -> "Build":
        """Their operators no longer count as built."""
        sound = tuple(built for built in self.built if all(built.folder != failure.folder for failure in failures))
        return replace(self, built=sound, failures=(*self.failures, *failures))


def failure_of(folder: OperatorFolder, error: OpsmathError) -> Failure:
    message, _, rest = str(error).partition("\n")
    return Failure(folder, message, error.details if isinstance(error, BuildError) else rest, error.exit_status)
