"""Launching bare Ascend C kernels on the simulator, with no operator around them.

kernels = compile_kernels(Path("kernels.cpp"))  # extern "C" __global__ __aicore__ functions
run = kernels.launch("copy", Tensor(x, Role.INPUT), y, x.size, blocks=4)
"""

import ctypes
import hashlib
import json
import os
import pickle
import subprocess
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opsmath.base.errors import OpsmathError, UsageError
from opsmath.base.files import locked, write_if_changed
from opsmath.base.tools import find_compiler
from opsmath.build.counting import compile_counted
from opsmath.build.gimple import read_functions
from opsmath.build.kernel_flags import CUBE_SIDE, KERNEL_FLAGS, RAW_ACCESSES, READABLE_LINES
from opsmath.build.kernel_types import DUMP, KERNEL_TYPES, Cores, KernelType, Sides, files_in, names_cube
from opsmath.build.simulator import CUBE_LIBRARY, Simulator, build_cube_library, build_simulator
from opsmath.build.ub_variables import flags_for_ub_variables
from opsmath.calling.finding import Finding, read_findings
from opsmath.chips import DEFAULT_CHIPS, DEFAULT_SOC, Chip
from opsmath.chips.sources import HEADER_NAME, chip_description, chip_header
from opsmath.trace import Role

MAX_ARGUMENTS = 16  # as in opsim/direct_entry.h
_ALIGNMENT = 64  # that of aclrtMalloc


@dataclass(frozen=True)
class Tensor:
    """An array argument. A bare array is an output, which may be read too."""

    array: NDArray[Any]
    role: Role = Role.OUTPUT
    name: str = ""


@dataclass(frozen=True)
class Run:
    failed: bool
    findings: tuple[Finding, ...]
    report: str

    @property
    def rules(self) -> list[str]:
        return [finding.rule for finding in self.findings]


class _Region(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("base", ctypes.c_void_p),
        ("bytes", ctypes.c_uint64),
        ("role", ctypes.c_uint8),
    )


class _Launch(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("entry", ctypes.c_void_p),
        ("arguments", ctypes.POINTER(ctypes.c_uint64)),
        ("argument_count", ctypes.c_uint32),
        ("regions", ctypes.POINTER(_Region)),
        ("region_count", ctypes.c_uint32),
        ("block_count", ctypes.c_uint32),
        ("tiling_key", ctypes.c_uint64),
        ("auto_sync", ctypes.c_bool),
        ("chip", ctypes.c_char_p),
        ("cube_entry", ctypes.c_void_p),
        ("cubes", ctypes.c_uint8),
        ("vectors", ctypes.c_uint8),
    )


Argument = NDArray[Any] | Tensor | int | None


class Kernels:
    """The kernels of one source file."""

    def __init__(self, library: Path, simulator: Simulator, chip: Chip | None = None) -> None:
        self.library = library
        self.simulator = simulator
        self._chip = chip_description(chip).encode() if chip else None
        cube, types = _cube_side_of(library), _types_of(library)
        needed = (*simulator.kernel_libraries, *[CUBE_LIBRARY] * cube.exists())
        runtime, *_ = (ctypes.CDLL(str(simulator.lib / f"lib{name}.so")) for name in needed)
        self._run = runtime.opsim_run_kernel
        self._run.restype = ctypes.c_char_p
        self._kernels = ctypes.CDLL(str(library))
        self._cube_kernels = ctypes.CDLL(str(cube)) if cube.exists() else None
        self._types: dict[str, KernelType] = pickle.loads(types.read_bytes()) if types.exists() else {}

    def cores_of(self, name: str, tiling_key: int = 0) -> Cores:
        """Those of each block."""
        return self._types.get(name, KernelType()).of_key(tiling_key)

    def launch(
        self,
        name: str,
        *arguments: Argument,
        blocks: int = 1,
        tiling_key: int = 0,
        auto_sync: bool = True,
        kernel_type: str | None = None,
    ) -> Run:
        """Run a kernel to its end. Arrays are changed in place; integers are passed by value, and None as null.

        A `kernel_type`, such as "MIX_AIC_1_1", takes the place of the kernel's own.
        """
        if len(arguments) > MAX_ARGUMENTS:
            raise UsageError(f"{name} is given {len(arguments)} arguments; a direct launch takes {MAX_ARGUMENTS}")
        if kernel_type and kernel_type not in KERNEL_TYPES:
            raise UsageError(f"there is no kernel type '{kernel_type}'; choose from {', '.join(KERNEL_TYPES)}")
        cores = KERNEL_TYPES[kernel_type] if kernel_type else self.cores_of(name, tiling_key)
        if cores.cubes and not self._cube_kernels:
            raise UsageError(f"{name} was not compiled for cube cores, since nothing in its source is for them")
        sides = (self._kernels if cores.vectors else None, self._cube_kernels if cores.cubes else None)
        entry, cube_entry = (_address_of("opsim_direct_entry", side) for side in sides)
        words = (ctypes.c_uint64 * (MAX_ARGUMENTS + len(sides)))()
        words[MAX_ARGUMENTS:] = [_address_of(name, side) for side in sides]
        regions: list[_Region] = []
        placed: dict[int, tuple[NDArray[Any], NDArray[Any]]] = {}
        for index, argument in enumerate(arguments):
            if isinstance(argument, np.ndarray | Tensor):
                tensor = argument if isinstance(argument, Tensor) else Tensor(argument)
                if id(tensor.array) not in placed:
                    placed[id(tensor.array)] = tensor.array, _on_device(tensor.array)
                words[index] = placed[id(tensor.array)][1].ctypes.data
                label = tensor.name or f"argument {index}"
                regions.append(_Region(label.encode(), words[index], tensor.array.nbytes, tensor.role))
            else:
                words[index] = (argument or 0).__index__()
        launch = _Launch(
            name.encode(),
            entry,
            words,
            len(words),
            (_Region * len(regions))(*regions),
            len(regions),
            blocks,
            tiling_key,
            auto_sync,
            self._chip,
            cube_entry,
            *cores,
        )
        record = json.loads(self._run(ctypes.byref(launch)))
        for array, copy in placed.values():
            if copy is not array and array.flags.writeable:
                array[...] = copy
        return Run(record["failed"], read_findings(record), record["report"])

    def run(self, name: str, *arguments: Argument, blocks: int = 1, tiling_key: int = 0) -> None:
        """Launch a kernel that must give no finding."""
        run = self.launch(name, *arguments, blocks=blocks, tiling_key=tiling_key)
        if run.report:
            raise OpsmathError(run.report)


def _address_of(name: str, library: ctypes.CDLL | None) -> int:
    if library is None:
        return 0
    if not hasattr(library, name):
        raise UsageError(f"there is no kernel '{name}'; is it declared extern \"C\"?")
    return ctypes.cast(getattr(library, name), ctypes.c_void_p).value or 0


def _cube_side_of(library: Path) -> Path:
    return library.with_suffix(".cube.so")


def _types_of(library: Path) -> Path:
    return library.with_suffix(".types")


def _on_device(array: NDArray[Any]) -> NDArray[Any]:
    """A copy that is aligned as device memory is. A slice stays where it lies, between its neighbours."""
    is_slice = isinstance(array.base, np.ndarray) and array.base.nbytes > array.nbytes
    if array.flags.c_contiguous and (is_slice or array.ctypes.data % _ALIGNMENT == 0):
        return array
    memory = np.empty(array.nbytes + _ALIGNMENT, np.uint8)
    start = -memory.ctypes.data % _ALIGNMENT
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


@cache
def _simulator(soc: str) -> Simulator:
    return build_simulator(soc=soc)


def _compile(*arguments: str | Path) -> bytes:
    # A sanitizer's runtime, preloaded for this process, would only slow the compiler.
    environment = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    result = subprocess.run([find_compiler().path, *arguments], capture_output=True, env=environment, check=False)
    if result.returncode != 0:
        raise OpsmathError(f"the kernels did not compile:\n{result.stderr.decode(errors='replace')}")
    return result.stdout


def compile_kernels(source: Path | str, *flags: str, chip: Chip | None = None, counted: bool = False) -> Kernels:
    """Compile a file, or source text, unless the same code has been compiled the same way before.

    The kernels run on `chip`; by default, on the one that OPSMATH_SIM_CHIP names at each launch. The traces of
    `counted` kernels include their plain C++, as those of --profile do.
    """
    simulator = _simulator(chip.soc if chip and chip.soc in DEFAULT_CHIPS else DEFAULT_SOC)
    folder = simulator.home.parent / "kernels"
    if isinstance(source, str):
        text, source = source, folder / f"{hashlib.sha256(source.encode()).hexdigest()[:16]}.cpp"
        with locked(folder):
            write_if_changed(source, text)
    includes = [simulator.kernel_include, simulator.include]
    if chip:
        header = chip_header(chip)
        includes.insert(0, folder / hashlib.sha256(header.encode()).hexdigest()[:16])
        with locked(includes[0]):
            write_if_changed(includes[0] / HEADER_NAME, header)
    options = ["-std=c++17", "-g1", *KERNEL_FLAGS, *(f"-I{each}" for each in includes), "-includeopsim/direct_entry.h"]
    if sanitizers := os.environ.get("OPSMATH_SIM_SANITIZE"):
        # The simulator's own check of addresses excludes g++'s.
        options += [f"-fsanitize={sanitizers}", "-fno-sanitize=address", "-fno-sanitize-recover=all"]
    options += [*RAW_ACCESSES, *flags]
    source = source.resolve()
    if simulator.has_registers:
        options += flags_for_ub_variables([source], folder)
    preprocessed = _compile("-E", *options, source)
    ours = [simulator.home]
    for_cube = cache(partial(_compile, "-E", *options, CUBE_SIDE, source))
    has_cube_side = simulator.has_cube and names_cube(files_in(preprocessed), lambda: files_in(for_cube()), flags, ours)
    if has_cube_side:
        build_cube_library(simulator)
        preprocessed += for_cube()
    digest = hashlib.sha256(repr((find_compiler().identity, options, source, counted)).encode() + preprocessed)
    library = folder / digest.hexdigest()[:16] / f"{source.stem}.so"

    def build(output: Path, *more: str) -> None:
        libraries = (f"-l{name}" for name in (*simulator.kernel_libraries, *[CUBE_LIBRARY] * has_cube_side))
        links = f"-L{simulator.lib}", *libraries, "-Wl,-Bsymbolic,--no-undefined", READABLE_LINES
        if counted:
            compile_counted([source], ["-shared", *options, *more, *links], output, ours, _compile)
        else:
            _compile("-shared", *options, *more, source, *links, "-o", output)

    with locked(library.parent):
        if not library.exists():
            unfinished = library.with_suffix(".tmp")
            if has_cube_side:
                dumps = library.with_suffix(".ssa"), library.with_suffix(".cube.ssa")
                build(unfinished, f"{DUMP}={dumps[0]}")
                build(_cube_side_of(library), f"{DUMP}={dumps[1]}", CUBE_SIDE)
                sides = Sides(read_functions(dumps[0]), read_functions(dumps[1]), ours)
                types = {name: sides.type_of(name) for name in sides.vector if not name.startswith(("_Z", "_GLOBAL"))}
                _types_of(library).write_bytes(pickle.dumps(types))
                for dump in dumps:
                    dump.unlink(missing_ok=True)
            else:
                build(unfinished)
            unfinished.rename(library)
    return Kernels(library, simulator, chip)
