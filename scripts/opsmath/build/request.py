"""All that a build is told."""

import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from opsmath.base.toolkit import BackendName
from opsmath.base.workspace import Workspace
from opsmath.build.atvoss import Atvoss, find_atvoss
from opsmath.chips import DEFAULT_SOC, SOCS, default_chip
from opsmath.operator.lookup import Search
from opsmath.options import Options


@dataclass(frozen=True)
class BuildRequest:
    search: Search  # also finds dependencies
    backend: BackendName
    soc: str
    chip: str
    vendor: str  # the package's folder under vendors/
    jobs: int
    verbose: bool
    named: bool  # the operators were asked for by name, so one for another SoC fails instead of being skipped
    socs: tuple[str, ...]  # all that the package holds, `soc` among them
    atvoss: Atvoss | None
    instrumented: bool = False  # for --verify on the simulator: with coverage and further checks, and never packaged
    counted: bool = False  # for the timing model: kernels are compiled on demand, and count their plain C++
    debug: bool = False  # for gdb: without optimisation

    @property
    def workspace(self) -> Workspace:
        return Workspace(self.search.workspace)

    @property
    def build_dir(self) -> Path:
        return self.workspace.build_dir

    @property
    def flags(self) -> str:
        """To append to a command that we suggest, so that it builds the same."""
        is_given = self.atvoss and self.atvoss != find_atvoss(None, self.search.ops_dir)
        atvoss = f" --atvoss={shlex.quote(str(self.atvoss.headers))}" if self.atvoss and is_given else ""
        return self.search.flag + atvoss + f" --soc={self.soc}" * (self.soc != DEFAULT_SOC)

    def part_for(self, soc: str) -> "BuildRequest":
        """What builds that SoC's share of the package."""
        return replace(self, soc=soc, chip=self.chip if soc == self.soc else default_chip(soc))

    def only_for(self, soc: str) -> "BuildRequest":
        return replace(self.part_for(soc), socs=(soc,))


def build_request(options: Options) -> BuildRequest:
    return BuildRequest(
        search=Search(options.workspace, options.ops_dir),
        backend=options.backend,
        soc=options.soc,
        chip=options.chip,
        vendor=f"{options.vendor_name}_math",
        jobs=options.jobs,
        verbose=options.verbose,
        named=bool(options.ops),
        socs=tuple(soc for soc in SOCS if soc in (options.soc, *options.other_socs)),
        atvoss=find_atvoss(options.atvoss, options.ops_dir),
    )


def for_timing(request: BuildRequest) -> BuildRequest:
    """The caller must look for late.with_late_failures."""
    return replace(request, counted=request.backend == "sim")


def for_debugging(request: BuildRequest) -> BuildRequest:
    return replace(for_verifying(request), debug=True)


def for_verifying(request: BuildRequest) -> BuildRequest:
    return replace(request, instrumented=request.backend == "sim")
