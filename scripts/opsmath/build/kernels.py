"""Compiling an operator's kernel: all its variants for a package, or none until a launch asks for one."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from opsmath.base.errors import OpsmathError
from opsmath.base.files import write_tree
from opsmath.base.staleness import is_remembered, remembered
from opsmath.base.tools import find_compiler
from opsmath.build.binary_list import read_binary_list
from opsmath.build.device_subset import require_device_subset
from opsmath.build.dispatch import NEEDS_CUBE, Dispatch, Dispatcher, plain_prelude
from opsmath.build.on_demand import Plan, prepare
from opsmath.build.prelude import Prelude
from opsmath.build.probe import Prober
from opsmath.build.project import Project
from opsmath.build.result import BuildError
from opsmath.build.simulator import prepare_cube
from opsmath.operator.describe import Description
from opsmath.operator.model import Operator


@dataclass(frozen=True)
class Kernels:
    libraries: dict[str, Path]  # by their names in the package
    on_demand: Path | None = None  # instead of those: the folder into which launches compile
    cube_rows: tuple[int, ...] = ()  # the dtype rows for which tiling's GetCoreNum gives the number of cube cores


def _unlisted_rows(operator: Operator, config: Path) -> list[int]:
    """The dtype rows that the toolkit would not compile, since the operator's <op>_binary.json leaves them out."""
    if not (binaries := read_binary_list(config)):
        return []
    rows = binaries.dtypes
    return [row for row in range(operator.row_count) if [t.dtypes[row].name for t in operator.tensors] not in rows]


def _is_compilers(error: BuildError) -> bool:
    """As against an interruption, say, from which nothing may be concluded."""
    return ": error: " in error.details


class KernelBuilder:
    """The project must be configured, and have its generated API. Either way, the host code is compiled too."""

    def __init__(self, project: Project, description: Description, operator: Operator, source: Path) -> None:
        self.project, self.description, self.operator, self.source = project, description, operator, source
        self.manifest = project.manifest()
        self.memo = project.work / "dispatch.memo"
        self.key = (description, operator, source, self.manifest.kernel_flags, project.sources, find_compiler())
        self.config = project.binary_list

    def all_variants(self) -> Kernels:
        dispatch, warnings = remembered(self.memo, self.key, self._find_what_compiles)
        for warning in warnings:
            sys.stderr.write(f"warning: {self.operator.name}: {warning}\n")
        self._make(dispatch, set(dispatch.variants.values()))
        binaries = self.project.binaries
        libraries = {f"{name}.so": binaries / f"kernel_{folder}.so" for name, folder in dispatch.variants.items()}
        return Kernels(libraries, cube_rows=self._cube_rows())

    def on_demand(self) -> Kernels:
        counted = self.project.request.counted
        if not counted and is_remembered(self.memo, self.key):  # they have all been compiled already
            return self.all_variants()
        project, flags = self.project, self.manifest.kernel_library_flags
        self.project.make("all")

        def plan() -> tuple[Plan, set[str]]:
            dispatcher = self._dispatcher
            if dispatcher.prober.names_cube:
                prepare_cube(project.simulator)
            files = {*dispatcher.prober.files_read, str(project.simulator.precompiled / "kernel.h.gch")}
            return Plan(project.folder.name, dispatcher, flags, counted), files

        folder = prepare(project.work / ("counted" if counted else "on_demand"), (self.key, flags), plan)
        return Kernels({}, folder, self._cube_rows())

    def write_prelude(self) -> None:
        """The kernel need not compile."""
        source = self.project.folder.path / self.source

        def find() -> tuple[Prelude, set[str]]:
            unlisted, dispatcher = _unlisted_rows(self.operator, self.config), self._dispatcher
            text, files = dispatcher.prelude(sorted(range(self.operator.row_count), key=unlisted.__contains__))
            headers = {os.path.realpath(file) for file in files} - {os.path.realpath(source)}
            prelude = Prelude(text, str(source), sorted(headers), launches=bool(dispatcher.copy))
            return prelude, dispatcher.prober.files_read | {str(self.config)}

        try:
            prelude = remembered(self.project.work / "prelude.memo", self.key, find)
        except OpsmathError:  # the build reports it
            earlier = Prelude.read(self.project.for_editor)
            prelude = earlier if earlier.source else Prelude(plain_prelude(self.operator))
        prelude.write(self.project.for_editor, self.description.tiling_header)

    @cached_property
    def _dispatcher(self) -> Dispatcher:
        project, request = self.project, self.project.request
        prober = Prober(self.source, self.manifest.kernel_flags, project.simulator, project.work, request.verbose)
        return Dispatcher(prober, self.description, self.operator, project.folder.path, request.soc)

    def _cube_rows(self) -> tuple[int, ...]:
        """As CANN has it for a hand-written aclnn function. A generated one always counts vector cores."""
        if not self.operator.handwritten_api or self.operator.inner_api:
            return ()

        def is_one(row: int) -> bool:
            try:
                return self._dispatcher.counts_in_cube_cores(row)
            except OpsmathError:  # its launch will report it
                return False

        def find() -> tuple[tuple[int, ...], set[str]]:
            prober = self._dispatcher.prober
            return tuple(filter(is_one, range(self.operator.row_count * prober.names_cube))), prober.files_read

        return remembered(self.project.work / "cube_rows.memo", self.key, find)

    def _make(self, dispatch: Dispatch, folders: set[str]) -> None:
        if NEEDS_CUBE in dispatch.sources:
            prepare_cube(self.project.simulator)
        write_tree(self.project.generated / "kernel", dispatch.sources)
        self.project.make("all", *(f"kernel_{folder}" for folder in sorted(folders)))
        for folder in sorted(folders):
            self._require_device_subset(dispatch, folder)

    def _require_device_subset(self, dispatch: Dispatch, folder: str) -> None:
        project = self.project
        units = [Path(path).name for path in dispatch.sources if path.startswith(f"{folder}/")]
        dumps = [project.binaries / f"kernel_{folder}.{unit}.ssa" for unit in units]

        def check() -> tuple[None, list[Path]]:
            require_device_subset(dumps, (project.simulator.home.parent, project.generated))
            return None, dumps

        remembered(project.work / f"subset_{folder}.memo", dumps, check)

    def _find_what_compiles(self) -> tuple[tuple[Dispatch, list[str]], set[str]]:
        """Keys share a compilation if they can. Only trying shows whether the kernel needs its key to be a constant."""
        dispatcher, jobs = self._dispatcher, self.project.request.jobs
        shared = dispatcher.all_variants(jobs, constant_key=False)
        try:
            result = self._compile(shared)
        except BuildError as error:
            if not _is_compilers(error) or (apart := dispatcher.all_variants(jobs, constant_key=True)) == shared:
                raise
            result = self._compile(apart)
        return result, dispatcher.prober.files_read | {str(self.config)}

    def _compile(self, dispatch: Dispatch) -> tuple[Dispatch, list[str]]:
        """A row that the toolkit would not compile is kept if it compiles here, and dropped with a warning if not."""
        optional = {f"row{row}": row for row in _unlisted_rows(self.operator, self.config)}
        folders = set(dispatch.variants.values())
        needed = {folder for name, folder in dispatch.variants.items() if name not in optional} or folders
        self._make(dispatch, needed)
        if len(folders - needed) > 1:
            with suppress(BuildError):  # in parallel, as far as that goes
                self._make(dispatch, folders)
        warnings = []
        for folder in sorted(folders - needed):
            try:
                self._make(dispatch, {folder})
            except BuildError as error:
                if not _is_compilers(error):
                    raise
                dtypes = ", ".join(tensor.dtypes[optional[folder]].name for tensor in self.operator.tensors)
                warnings.append(f"no kernel for ({dtypes}), which {self.config.name} also leaves out: {error}")
                dispatch = dispatch.without(folder)
        return dispatch, warnings
