"""Compiling sources that hold kernels and host code together, and linking them with the simulator."""

import codecs
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from opsmath.base.errors import UsageError
from opsmath.base.tools import find_compiler, run_tool
from opsmath.build.counting import compile_counted
from opsmath.build.device_subset import require_subset_in
from opsmath.build.diagnose import explain
from opsmath.build.gimple import read_functions
from opsmath.build.kernel_flags import CUBE_SIDE, KERNEL_FLAGS, RAW_ACCESSES, READABLE_LINES
from opsmath.build.kernel_types import DUMP, SIDE_WORDS, Sides, files_in, has_words, names_cube
from opsmath.build.simulator import Simulator, build_cube_library
from opsmath.build.ub_variables import MARKING, with_ub_variables
from opsmath.run.objects import Object, join_sides
from opsmath.run.rewrite import LaunchStyle, with_plain_launches, with_workspaces, without_unused_alias

HOST_SUFFIXES = (".c", ".cc", ".cpp", ".cxx")
# All of the runtime, so that a package that the program calls brings no part of another version.
_LIBRARIES = ("ascendcl", "register", "graph", "nnopbase", "opapi", "opsim")
ENABLE_SIMT = "-DOPSIM_ENABLE_SIMT"


@dataclass(frozen=True)
class Toolchain:
    simulator: Simulator
    flags: tuple[str, ...] = ()  # the user's, for g++
    style: LaunchStyle = LaunchStyle()  # noqa: RUF009
    optimised: bool = True
    counted: bool = False  # so that traces include the kernels' plain C++
    verbose: bool = False

    @property
    def source_flags(self) -> list[str]:
        """Those that decide what a source means."""
        simulator = self.simulator
        ours = simulator.include / "opsim" / "program"
        options = [f"-isystem{folder}" for folder in (ours, simulator.include, *simulator.kernel_includes)]
        # The device compiler reads a program twice, with one of these each time. We read it once.
        options += [] if self.style.loose else ["-D__NPU_HOST__", "-D__NPU_DEVICE__"]
        return ["-std=c++17", *self.flags, *options, f"-include{ours / 'prelude.h'}", "-U_FORTIFY_SOURCE"]

    @property
    def _code_flags(self) -> list[str]:
        return [
            *KERNEL_FLAGS,
            *RAW_ACCESSES,
            *("-Og" if self.optimised else "-O0", "-g", "-gno-statement-frontiers", "-pipe", "-fmax-errors=8"),
            *("-fno-builtin-printf", "-fno-gnu-unique"),
            *([] if self.counted else ["-fsanitize=signed-integer-overflow"]),
        ]

    def compile(self, source: Path, output: Path, dependency_flags: Sequence[str] = ()) -> None:
        """The preprocessor runs first, so that a launch may stand in a header or a macro."""
        with source.open("rb") as file:
            if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                raise UsageError(f"{source.name} is in UTF-16, which no C++ compiler here reads; save it as UTF-8")
        simulator, ours = self.simulator, [self.simulator.home.parent]
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as pool:
            unit, cube_unit = Path(folder, "vector.ii"), Path(folder, "cube.ii")
            files = self._preprocess(source, unit, dependency_flags)
            cube_files = cache(partial(self._preprocess, source, cube_unit, [CUBE_SIDE]))

            def cube_side() -> Object:
                _add_prerequisites(cube_files() - files, dependency_flags)
                return self._compile_unit(cube_unit)

            pending = None
            if simulator.has_cube and names_cube(files, cube_files, self.flags, ours):
                build_cube_library(simulator)
                pending = pool.submit(cube_side)
            vector = self._compile_unit(unit)
            serves_others = simulator.has_cube and not vector.kernels and vector.exported_device_functions
            differs = not pending and serves_others and has_words(SIDE_WORDS, files, self.flags, ours)
            # Only the other source knows whether such a kernel starts cube cores.
            if differs or (not pending and simulator.has_cube and vector.launched_elsewhere):
                pending = pool.submit(cube_side)
            if pending:
                cube = pending.result()
                sides = Sides(vector.functions, cube.functions, ours)
                join_sides(vector, cube, sides, simulator.lib, output, self._run)
            else:
                vector.copy([*vector.bound_to_own_code(), *vector.offered_to_cube_sides()], output)

    def list_dependencies(self, source: Path, dependency_flags: Sequence[str]) -> None:
        self._gxx(*self.source_flags, *dependency_flags, "-M", "-x", "c++", source.absolute())

    def _preprocess(self, source: Path, unit: Path, more_flags: Sequence[str]) -> set[str]:
        """Returns the files that it read."""
        counting = ["-DOPSIM_COUNTED=", "-includeopsim/counted_kernel.h"] if self.counted else []
        marks = [MARKING] if self.simulator.has_registers else []
        flags = [*self.source_flags, *self._code_flags, *counting, *marks, *more_flags]
        self._gxx(*flags, "-E", "-x", "c++", source.absolute(), "-o", unit)
        text = without_unused_alias(unit.read_bytes())
        unit.write_bytes(with_plain_launches(with_workspaces(with_ub_variables(text), self.style), self.style))
        return files_in(text)

    def _compile_unit(self, unit: Path) -> Object:
        # The cube side would repeat the warnings.
        flags = [*self.source_flags, *self._code_flags, *["-w"] * (unit.stem == "cube")]
        dump, plain = unit.with_suffix(".ssa"), unit.with_suffix(".o")
        self._gxx(*flags, f"{DUMP}={dump}", "-c", unit, "-o", plain)
        functions = read_functions(dump)
        require_subset_in([functions], [self.simulator.home.parent])
        if self.counted:
            compile_counted([unit], ["-c", *flags], plain, [self.simulator.home], self._gxx)
        return Object(plain, functions, self._run)

    def compile_host_code(self, source: Path, output: Path, dependency_flags: Sequence[str] = ()) -> None:
        language = ["-x", "c"] if source.suffix == ".c" else ["-std=c++17"]
        flags = [*language, "-g", "-fPIC", *self.flags, f"-isystem{self.simulator.include}", *dependency_flags]
        self._gxx(*flags, "-c", source.absolute(), "-o", output)

    def link(self, inputs: Sequence[str | Path], output: Path) -> None:
        """`inputs` are objects, libraries and the linker's options."""
        lib = self.simulator.lib
        given = [each.parent for each in inputs if isinstance(each, Path) and each.suffix == ".so"]
        ours = [word for folder in (lib, *given) for word in ("-Xlinker", "-rpath", "-Xlinker", str(folder))]
        # The older tag outranks LD_LIBRARY_PATH, where a toolkit or a package may have another runtime.
        ours += [f"-L{lib}", "-Wl,--disable-new-dtags,--no-as-needed", *(f"-l{name}" for name in _LIBRARIES)]
        ours += ["-Wl,--as-needed", *(f"-l{name}" for name in self.simulator.optional_libraries)]
        if sanitizers := os.environ.get("OPSMATH_SIM_SANITIZE"):
            ours.append(f"-fsanitize={sanitizers}")
        self._gxx(*inputs, *ours, "-pthread", READABLE_LINES, "-o", output)

    def _gxx(self, *arguments: str | Path) -> None:
        sys.stderr.write(self._run(find_compiler().path, *arguments))

    def _run(self, *command: str | Path) -> str:
        run = run_tool(command, self.verbose)
        if not run.succeeded:
            raise explain(run.output, self.simulator.home, "program", self.simulator.soc)
        return run.output


def _add_prerequisites(files: Iterable[str], dependency_flags: Sequence[str]) -> None:
    """To the rule that g++ has written for the vector side."""
    names = [re.sub(r"[ #]", r"\\\g<0>", file).replace("$", "$$") for file in sorted(files) if os.path.isfile(file)]
    if names and "-MF" in dependency_flags:
        depfile = Path(dependency_flags[dependency_flags.index("-MF") + 1])
        depfile.write_bytes(depfile.read_bytes().replace(b": ", os.fsencode(f": {' '.join(names)} "), 1))
