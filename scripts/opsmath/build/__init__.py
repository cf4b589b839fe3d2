"""From operator folders to a vendors/V tree."""

from collections.abc import Sequence

from opsmath.build.result import Build, Built, Failure
from opsmath.errors import UsageError
from opsmath.lookup import OperatorFolder, find_operators
from opsmath.options import Options

__all__ = ["Build", "Built", "Failure", "build_operators"]


def build_operators(options: Options, folders: Sequence[OperatorFolder] | None = None) -> Build:
    """One package of `folders`, by default those that the options select. A failing operator is left out of it."""
    raise UsageError(f"the {options.backend} back end cannot build {len(folders or find_operators(options))} yet")
