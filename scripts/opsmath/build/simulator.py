"""Compiling the simulator into a folder that has the shape of a CANN toolkit."""

import dataclasses
import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from opsmath.base.errors import OpsmathError
from opsmath.base.files import claimed, read_tree, write_if_changed, write_tree
from opsmath.base.paths import IN_CHECKOUT, ROOT
from opsmath.base.progress import progress
from opsmath.base.staleness import source_files, watching
from opsmath.base.tools import default_jobs, find_compiler
from opsmath.base.version import VERSION
from opsmath.build.cmake import configure, run_ninja
from opsmath.build.host_checks import compilers_library
from opsmath.build.level0 import level0_headers
from opsmath.chips import DEFAULT_CHIPS, DEFAULT_SOC, all_chips, find_chip
from opsmath.chips.sources import HEADER_NAME, chip_description, chip_header

SOURCES = ROOT / "sim"
CUBE_LIBRARY = "opsim_cube"  # built when a kernel first needs it
_CUBE_HEADER = "cube_kernel.h.gch"
_WRAPPER = ROOT / "common" / "inc" / "wrapper"


@dataclasses.dataclass(frozen=True)
class Simulator:
    home: Path  # what ASCEND_HOME_PATH points at
    instrumented: bool = False  # how operators are compiled for it; the simulator itself is the same
    libasan: str = ""  # what instrumented host code needs, unless it does without
    debug: bool = False  # operators are compiled without optimisation, and with all debug information
    soc: str = DEFAULT_SOC  # for which kernels are compiled

    @property
    def include(self) -> Path:
        return self.home / "include"

    @property
    def kernel_include(self) -> Path:
        return self.home / "ascendc"

    @property
    def kernel_includes(self) -> tuple[Path, ...]:
        """The folder with the chip's header comes first."""
        return tuple(dict.fromkeys((self.kernel_include / _chip_folder(self.soc), self.kernel_include)))

    @property
    def has_registers(self) -> bool:
        """And with them SIMT, and variables in the UB."""
        return has_registers(self.soc)

    @property
    def has_cube(self) -> bool:
        """One that is simulated."""
        return "cube" in find_chip(DEFAULT_CHIPS[self.soc]).simulated_cores

    @property
    def kernel_libraries(self) -> tuple[str, ...]:
        return tuple(filter(None, ("opsim", soc_library(self.soc))))

    @property
    def optional_libraries(self) -> list[str]:
        """Of those that only some kernels need, the ones that have been built."""
        names = (*map(soc_library, DEFAULT_CHIPS), CUBE_LIBRARY)
        return [name for name in names if (self.lib / f"lib{name}.so").exists()]

    @property
    def host_libraries(self) -> list[Path]:
        """What host code links, whichever SoCs have been built."""
        for_kernels = [f"lib{name}" for name in self.optional_libraries]
        return sorted(path for path in self.lib.glob("lib*.so") if path.stem not in for_kernels)

    @property
    def lib(self) -> Path:
        return self.home / "lib64"

    @property
    def precompiled(self) -> Path:
        kind = "-instrumented" * self.instrumented + "-debug" * self.debug + f"-{self.soc}" * (self.soc != DEFAULT_SOC)
        return self.home.parent / f"precompiled{kind}"

    @property
    def definitions(self) -> dict[str, str]:
        """What cmake/flags.cmake needs."""
        return {
            "OPSMATH_TOOLKIT": str(self.home),
            "OPSMATH_INSTRUMENTED": str(self.instrumented),
            "OPSMATH_DEBUG": str(self.debug),
            "OPSMATH_CHIP_HEADER": str(self.kernel_includes[0]),
            "OPSMATH_SOC_LIBRARY": soc_library(self.soc),
        }


def has_registers(soc: str) -> bool:
    return soc in DEFAULT_CHIPS and find_chip(DEFAULT_CHIPS[soc]).vector_core.vector_register_bytes > 0


def soc_library(soc: str) -> str:
    """What only one SoC has is built when that SoC is first asked for, so that the A2's users do not wait for it."""
    return "" if soc == DEFAULT_SOC else f"opsim_{soc}"


def build_simulator(jobs: int | None = None, verbose: bool = False, soc: str = DEFAULT_SOC) -> Simulator:
    """Bring the simulator up to date. OPSMATH_SIM_SANITIZE=address,undefined builds it with those sanitizers."""
    sanitizers = os.environ.get("OPSMATH_SIM_SANITIZE", "")
    folder = _folder(sanitizers)
    simulator = Simulator(folder / "toolkit", soc=soc)
    finished = folder / f"finished-{soc}"
    find_compiler()  # its absence is no reason to wait for another build
    with claimed(folder):
        if not IN_CHECKOUT and finished.exists():
            return simulator
        write_tree(simulator.include, _headers("include") | level0_headers(SOURCES / "builtins" / "level0.txt"))
        write_tree(simulator.kernel_include, _headers("ascendc") | _chip_headers())
        write_if_changed(folder / "generated" / "chips.inc", _chip_table())
        definitions = {"OPSIM_FOLDER": str(folder), "OPSIM_SANITIZERS": sanitizers}
        definitions["OPSIM_WERROR"] = "ON" if os.environ.get("OPSMATH_SIM_WERROR") else "OFF"
        targets = ("all", *filter(None, [soc_library(soc)]), *simulator.optional_libraries)
        _make(SOURCES, folder / "objects", definitions, "Compiling the simulator", jobs, verbose, targets)
        finished.touch()
    return simulator


def build_cube_library(simulator: Simulator) -> None:
    """Once it is there, `build_simulator` keeps it up to date."""
    folder = simulator.home.parent
    finished = folder / "finished-cube"
    if finished.exists() and CUBE_LIBRARY in simulator.optional_libraries:
        return
    with claimed(folder), watching(folder / "objects", source_files(SOURCES)):
        title = "Compiling the simulator's cube unit"
        with progress(title) as on_step:
            result = run_ninja(folder / "objects", default_jobs(), False, on_step, [CUBE_LIBRARY])
        if not result.succeeded:
            raise OpsmathError(f"{title.lower()} failed:\n{result.output}")
        finished.touch()


def preload_for_sanitizers() -> dict[str, str]:
    """What a program that is not itself sanitized, such as Python, needs in order to load a sanitized simulator."""
    if "address" not in os.environ.get("OPSMATH_SIM_SANITIZE", ""):
        return {}
    # The runtime intercepts exceptions, so it must find the C++ library when it starts.
    libraries = map(compilers_library, ("libasan.so", "libstdc++.so"))
    return {"LD_PRELOAD": ":".join(libraries), "ASAN_OPTIONS": "detect_leaks=0"}


def precompile(simulator: Simulator, jobs: int, verbose: bool) -> None:
    """Bring up to date what all operators share; see cmake/precompiled."""
    finished = simulator.precompiled / "finished"
    with claimed(simulator.home.parent):
        if not IN_CHECKOUT and finished.exists():
            return
        _precompile(simulator, jobs, verbose, with_cube=(simulator.precompiled / _CUBE_HEADER).exists())
        finished.touch()


def prepare_cube(simulator: Simulator) -> None:
    """What an operator's cube side needs. Once it is there, `build_simulator` and `precompile` keep it up to date."""
    build_cube_library(simulator)
    with claimed(simulator.home.parent):
        if not (simulator.precompiled / "finished-cube").exists():
            _precompile(simulator, None, False, with_cube=True)
            (simulator.precompiled / "finished-cube").touch()


def _precompile(simulator: Simulator, jobs: int | None, verbose: bool, with_cube: bool) -> None:
    source, targets = ROOT / "cmake" / "precompiled", ["all", *[f"make_{_CUBE_HEADER}"] * with_cube]
    _make(source, simulator.precompiled, simulator.definitions, "Precompiling headers", jobs, verbose, targets)


def _make(
    source: Path,
    build: Path,
    definitions: dict[str, str],
    title: str,
    jobs: int | None,
    verbose: bool,
    targets: Sequence[str] = (),
) -> None:
    result = configure(source, build, definitions)
    if result.succeeded:
        with watching(build, source_files(source)), progress(title) as on_step:
            result = run_ninja(build, jobs or default_jobs(), verbose, on_step, targets)
    if not result.succeeded:
        raise OpsmathError(f"{title.lower()} failed:\n{result.output}")


def _folder(sanitizers: str) -> Path:
    """A checkout builds step by step in build/; installed copies with the same sources share the user's cache."""
    if IN_CHECKOUT:
        return ROOT / "build" / ("simulator-sanitized" if sanitizers else "simulator")
    trees = [read_tree(folder) for folder in (SOURCES, ROOT / "cmake", _WRAPPER)]
    digest = hashlib.sha256(repr((find_compiler().identity, sanitizers, trees)).encode())
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "opsmath" / f"simulator-{VERSION}-{digest.hexdigest()[:16]}"


def _headers(root: str) -> dict[str, bytes]:
    """The headers of one include root, with a forwarding header for each other spelling in sim/spellings/<root>."""
    headers = read_tree(SOURCES / root)
    for table in sorted((SOURCES / "spellings" / root).glob("*.txt")):
        for line in table.read_text().splitlines():
            if words := line.partition("#")[0].split():
                target, *spellings = words
                for spelling in spellings:
                    path = os.path.relpath(target, os.path.dirname(spelling) or ".")
                    headers[spelling] = f'#include "{path}"\n'.encode()
    return headers


def _chip_folder(soc: str) -> str:
    return "" if soc == DEFAULT_SOC else f"chips/{soc}"


def _chip_headers() -> dict[str, bytes]:
    """All chips of a SoC have the same header."""
    return {
        os.path.join(_chip_folder(soc), HEADER_NAME): chip_header(find_chip(name)).encode()
        for soc, name in DEFAULT_CHIPS.items()
    }


def _chip_table() -> str:
    return "".join(f"{json.dumps(chip_description(chip))},\n" for chip in all_chips())
