"""Building packages on the chosen back end."""

from collections.abc import Sequence

from opsmath.base.files import link_folder
from opsmath.build.cann import build_packages as build_for_cann
from opsmath.build.request import BuildRequest
from opsmath.build.result import Build
from opsmath.build.sim import build_packages as build_for_simulator
from opsmath.operator.lookup import OperatorFolder

_BACK_ENDS = {"sim": build_for_simulator, "cann": build_for_cann}


def build_together(request: BuildRequest, folders: Sequence[OperatorFolder], on_demand: bool = False) -> Build:
    """One package of all `folders`.

    With `on_demand`, the simulator compiles each variant of a kernel when it is first launched. Such a tree cannot be
    packaged, and the caller must look for late.with_late_failures.
    """
    (build,) = _BACK_ENDS[request.backend](request, [folders], on_demand)
    if build.built and not build.instrumented:
        link_folder(request.workspace.last_build, build.tree)
    return build


def build_each(request: BuildRequest, folders: Sequence[OperatorFolder], on_demand: bool = False) -> list[Build]:
    """A package for each operator alone, so that none can clash with another or answer in its place."""
    return _BACK_ENDS[request.backend](request, [[folder] for folder in folders], on_demand)
