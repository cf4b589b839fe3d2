"""Compiling sources that hold kernels and host code together, and linking them with the simulator."""

import codecs
import os
import re
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from opsmath.base.errors import UsageError
from opsmath.base.tools import find_compiler, find_tool, run_tool
from opsmath.build.counting import compile_counted
from opsmath.build.device_subset import require_device_subset
from opsmath.build.diagnose import explain
from opsmath.build.kernel_flags import KERNEL_FLAGS, RAW_ACCESSES, READABLE_LINES
from opsmath.build.simulator import Simulator
from opsmath.build.ub_variables import MARKING, with_ub_variables
from opsmath.chips import DEFAULT_SOC
from opsmath.run.rewrite import LaunchStyle, with_plain_launches

HOST_SUFFIXES = (".c", ".cc", ".cpp", ".cxx")
# All of the runtime, so that a package that the program calls brings no part of another version.
_LIBRARIES = ("ascendcl", "register", "graph", "nnopbase", "opapi", "opsim")
# In objdump's listing: the offset, kind, section and name of an inline function, a template or a constant of theirs.
_MERGEABLE = re.compile(r"^(\w+)  w +([FO]) (\.(?:text|rodata)\.\S+)\t\w+ +(?:\.hidden )?(\S+)$", re.MULTILINE)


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
        with tempfile.TemporaryDirectory() as folder:
            unit, dump, plain = (Path(folder, name) for name in ("unit.ii", "unit.ssa", "unit.o"))
            flags = [*self.source_flags, *self._code_flags]
            counting = ["-DOPSIM_COUNTED=", "-includeopsim/counted_kernel.h"] if self.counted else []
            marks = [MARKING] if self.simulator.soc != DEFAULT_SOC else []
            self._gxx(*flags, *counting, *marks, *dependency_flags, "-E", "-x", "c++", source.absolute(), "-o", unit)
            unit.write_bytes(with_plain_launches(with_ub_variables(unit.read_bytes()), self.style))
            self._gxx(*flags, f"-fdump-tree-ssa-lineno-asmname={dump}", "-c", unit, "-o", plain)
            require_device_subset([dump] if dump.exists() else [], [self.simulator.home.parent])
            if self.counted:
                compile_counted([unit], ["-c", *flags], plain, [self.simulator.home], self._gxx)
            self._bind_to_own_code(plain, output)

    def list_dependencies(self, source: Path, dependency_flags: Sequence[str]) -> None:
        self._gxx(*self.source_flags, *dependency_flags, "-M", "-x", "c++", source.absolute())

    def _bind_to_own_code(self, plain: Path, output: Path) -> None:
        """On a device two sources may each have a class of one name, of which the host's linker would keep one.

        Each such symbol becomes local. A weak twin stays, for sources that only declare it.
        """
        options = ["--remove-section=.group"]
        for offset, kind, section, name in _MERGEABLE.findall(self._run(find_tool("objdump"), "--syms", plain)):
            twin = f"{name}={section}:0x{offset},weak,{'function' if kind == 'F' else 'object'}"
            options += [f"--localize-symbol={name}", f"--add-symbol={twin}"]
        listed = plain.with_name("options.txt")
        listed.write_text("\n".join(options), errors="surrogateescape")
        self._run(find_tool("objcopy"), f"@{listed}", plain, output)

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
