"""From operator folders to vendors/V trees. An operator that fails is left out, and does not stop the others."""

import importlib
from collections.abc import Sequence

from opsmath.build.result import Build, Built, Failure
from opsmath.files import link_folder
from opsmath.lookup import OperatorFolder, find_operators
from opsmath.options import Options

__all__ = ["Build", "Built", "Failure", "build_each", "build_operators"]

# Each module has build_packages(options, groups of folders, on_demand), which returns a Build for each group.
_BACK_ENDS = {"sim": "opsmath.build.sim", "cann": "opsmath.build.cann"}


def _build(options: Options, groups: Sequence[Sequence[OperatorFolder]], on_demand: bool) -> list[Build]:
    builds: list[Build] = importlib.import_module(_BACK_ENDS[options.backend]).build_packages(
        options, groups, on_demand
    )
    return builds


def build_operators(
    options: Options, folders: Sequence[OperatorFolder] | None = None, on_demand: bool = False
) -> Build:
    """One package of all `folders`; by default, of those that the options select.

    With `on_demand`, the simulator compiles each variant of a kernel when it is first launched. Such a tree cannot be
    packaged, and the caller must look for late.with_late_failures.
    """
    (build,) = _build(options, [folders or find_operators(options)], on_demand)
    if build.built:
        link_folder(options.build_dir / "last", build.tree)  # what opsmath.load() opens
    return build


def build_each(
    options: Options, folders: Sequence[OperatorFolder] | None = None, on_demand: bool = False
) -> list[Build]:
    """A package for each operator alone, so that none can clash with another or answer in its place."""
    return _build(options, [[folder] for folder in folders or find_operators(options)], on_demand)
