"""The CMake project of one operator."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap
from pathlib import Path

from opsmath.base.files import link_folder, write_if_changed, write_tree
from opsmath.base.paths import ROOT
from opsmath.base.staleness import CPP_SUFFIXES, source_files, watching
from opsmath.base.tools import ToolRun
from opsmath.build.atvoss import SPELLINGS
from opsmath.build.binary_list import listed_rows_sources
from opsmath.build.cmake import cmake_list, configure, run_ninja
from opsmath.build.diagnose import explain
from opsmath.build.neighbours import Included, Neighbours, flattened_name
from opsmath.build.request import BuildRequest
from opsmath.build.simulator import Simulator, has_registers
from opsmath.build.ub_variables import flags_for_ub_variables
from opsmath.chips import DEFAULT_SOC
from opsmath.operator.lookup import OperatorFolder

# Under these an operator finds its own files by their path in upstream's repository, wherever its folder is now.
_UPSTREAM_PARENTS = ("math", "conversion", "random", "experimental/math", "experimental/conversion", "examples")
_NOT_COMPILED = ("examples", "framework", "op_kernel_aicpu")


@dataclass(frozen=True)
class Manifest:
    """What the operator's CMakeLists.txt said, and where CMake puts its objects. Written by cmake/sim.cmake."""

    aclnn_types: tuple[str, ...]
    dependencies: tuple[str, ...]
    api_headers: tuple[str, ...]
    kernel_sources: tuple[str, ...]
    manual_sync: tuple[str, ...]
    kernel_options: tuple[str, ...]  # the operator's own
    kernel_flags: tuple[str, ...]
    host_flags: tuple[str, ...]
    api_flags: tuple[str, ...]
    kernel_library_flags: tuple[str, ...]  # all that it takes to compile and link a variant
    definition_sources: tuple[str, ...]
    infer_sources: tuple[str, ...]
    tiling_sources: tuple[str, ...]
    optional_tiling: tuple[str, ...]  # among those: for later chips, so not among the objects
    later_chips: tuple[str, ...]  # a pattern for the folder and name of such a source; none in a build for them
    api_sources: tuple[str, ...]
    graph_sources: tuple[str, ...]
    definition_objects: tuple[str, ...]
    host_objects: tuple[str, ...]
    api_objects: tuple[str, ...]
    graph_objects: tuple[str, ...]


def short_digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:10]


class Project:
    def __init__(self, folder: OperatorFolder, simulator: Simulator, request: BuildRequest) -> None:
        self.folder = folder
        self.simulator = simulator
        self.request = request
        digest = short_digest(folder.path, simulator)
        self.work = request.build_dir / "sim" / "operators" / f"{folder.name}-{digest}"
        self.generated = self.work / "generated"
        self.binaries = self.work / "cmake"
        # Shared by all kinds of build, so that one that fails leaves what an earlier one found.
        self.for_editor = request.build_dir / "sim" / "editor" / f"{folder.name}-{short_digest(folder.path)}"
        self._built_in_api = folder.built_in_api
        self.sources = source_files(folder.path, ROOT / "common", *filter(None, [self._built_in_api]))
        self.neighbours = Neighbours(folder, simulator, self.work / "mentions")
        self.atvoss = request.atvoss if has_registers(request.soc) else None
        self.binary_list = folder.path / "op_host/config" / request.soc / f"{folder.name}_binary.json"
        self._announced = False

    @cached_property
    def included(self) -> Included:
        """What its sources take from its repository."""
        own = map(Path, source_files(self.folder.path, *filter(None, [self._built_in_api])))
        apart = [self.folder.path / name for name in _NOT_COMPILED]
        code = (path for path in own if path.suffix in CPP_SUFFIXES and not any(map(path.is_relative_to, apart)))
        return Included() if self.folder.shipped else self.neighbours.included_by(code)

    @contextmanager
    def configured(self) -> Iterator[None]:
        for parent in _UPSTREAM_PARENTS:
            link_folder(self.work / "aliases" / parent / self.folder.name, self.folder.path)
        # Lists of dependencies name where a link led, so other targets must give other options.
        flattened = self.work / "kernels" / short_digest(self.included.kernels)
        for kernels in self.included.kernels:
            link_folder(flattened / flattened_name(kernels), kernels)
            (flattened / ".own" / "arch").mkdir(parents=True, exist_ok=True)
        templates = [self.work / "atvoss" / short_digest(self.atvoss)] if self.atvoss else []
        if self.atvoss:
            for spelling in SPELLINGS:
                link_folder(templates[0] / spelling, self.atvoss.headers)
        kernel_files = source_files(self.folder.path / "op_kernel") if has_registers(self.request.soc) else []
        places = {
            "templates": templates,
            "own_folders": self.neighbours.own_folders,
            "include_roots": self.neighbours.repository.include_roots,
            "also_searched": list(self.included.places),
            "flattened": [flattened],
            "ub_variables": flags_for_ub_variables(map(Path, kernel_files), self.work),
        }
        write_if_changed(self.generated / "places.cmake", os.fsencode("".join(starmap(cmake_list, places.items()))))
        adds_rows = self.request.backend == "sim" and self.request.soc != DEFAULT_SOC
        write_tree(
            self.generated / "host", listed_rows_sources(self.binary_list, self.request.soc) if adds_rows else {}
        )
        self._list_files()
        definitions = {
            "OPSMATH_OPERATOR": self.folder.path,
            "OPSMATH_NAME": self.folder.name,
            "OPSMATH_REPOSITORY": self.folder.repository,
            "OPSMATH_BUILT_IN_API": self._built_in_api or "",
            "OPSMATH_STRICT": self.folder.shipped,
            "OPSMATH_EXPORTED": self.folder.exported,
            "OPSMATH_SOC": self.request.soc,
            "OPSMATH_WORK": self.work,
            "OPSMATH_PRECOMPILED": self.simulator.precompiled,
            "OPSMATH_LIBASAN": self.simulator.libasan,
            **self.simulator.definitions,
        }
        self.check(configure(ROOT, self.binaries, {name: str(value) for name, value in definitions.items()}))
        with watching(
            self.binaries, [*self.sources, *map(str, self.included.headers), *source_files(self.simulator.include)]
        ):
            yield

    def make(self, *targets: str) -> None:
        self._list_files()
        self.check(run_ninja(self.binaries, self.request.jobs, self.request.verbose, self._announce, targets))

    def manifest(self) -> Manifest:
        lines = (line.partition("=") for line in (self.binaries / "manifest.txt").read_text().splitlines())
        return Manifest(**{key: tuple(dict.fromkeys(filter(None, values.split(";")))) for key, _, values in lines})

    def check(self, run: ToolRun) -> None:
        if not run.succeeded:
            raise explain(run.output, self.simulator.home, soc=self.simulator.soc)

    def _list_files(self) -> None:
        """CMake runs again when this list changes."""
        lines = [
            f"{path} {short_digest(Path(path).read_bytes()) if path.endswith(('.txt', '.cmake')) else ''}\n"
            for path in self.sources + source_files(self.generated)
        ]
        write_if_changed(self.work / "files.txt", "".join(lines))

    def _announce(self, _done: int, _total: int) -> None:
        if not self._announced:
            self._announced = True
            sys.stderr.write(f"Compiling {self.folder.name}\n")
