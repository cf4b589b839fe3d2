"""What the compiler shows of a kernel: its entry, its tiling keys and structs, and the dtype macros that it reads."""

import re
import shlex
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from opsmath.build.constants import constant_values
from opsmath.build.project import Project
from opsmath.build.result import BuildError
from opsmath.generate.render import render
from opsmath.staleness import files_in_depfile
from opsmath.tools import find_compiler, run_tool

_START = "OPSMATH_KERNEL_STARTS"
_ENTRY = re.compile(
    r"OPSMATH_ENTRY\b[^;{]*?\bvoid\s+(?:OPSMATH_ENTRY\s+)?(\w+)\s*\(|\bvoid\s+OPSMATH_ENTRY\s+(\w+)\s*\("
)
_KEY_REPORT = re.compile(r"incomplete type 'OpsmathKey<(\d+), (\d+)>'")


@dataclass(frozen=True)
class Registration:
    """The struct that GET_TILING_DATA reads for some keys."""

    condition: str
    struct: str
    place: str = ""  # as #line takes it


@dataclass(frozen=True)
class Probe:
    prelude: str  # the headers that precede every kernel
    text: str  # the kernel after preprocessing
    used_macros: frozenset[str]

    def _arguments(self, opening: int) -> str:
        """The text from `opening`, just inside a parenthesis, to where that closes."""
        depth = 1
        for found in re.compile(r"[()]").finditer(self.text, opening):
            depth += 1 if found[0] == "(" else -1
            if depth == 0:
                return self.text[opening : found.start()].strip()
        raise BuildError("the kernel has a parenthesis that is never closed")

    @cached_property
    def _records(self) -> list[list[str]]:
        bodies = (part.partition("+ OPSMATH_CLOSE")[0] for part in self.text.split("OPSMATH_OPEN +")[1:])
        return [[field.replace("\n", " ").strip() for field in body.split("+ OPSMATH_NEXT +")] for body in bodies]

    def records(self, kind: str) -> list[list[str]]:
        """The fields of each record of this kind. See kernel_probe.cpp.j2."""
        return [fields for found, *fields in self._records if found == f"OPSMATH_{kind}"]

    @property
    def default_struct(self) -> str | None:
        return next((struct for (struct,) in self.records("DEFAULT")), None)

    @property
    def registrations(self) -> list[Registration]:
        records = self.records("KEYED")
        if any(len(fields) != 3 for fields in records):  # one record inside another
            raise BuildError("REGISTER_TILING_FOR_TILINGKEY takes its condition in quotes")
        return [Registration(_unquoted(condition), struct, place) for condition, struct, place in records]

    def entries(self) -> dict[str, int]:
        """The __global__ functions, each with its number of parameters."""
        return {
            found[1] or found[2]: self._arguments(found.end()).count(",") + 1 for found in _ENTRY.finditer(self.text)
        }

    @cached_property
    def needs_constant_key(self) -> bool:
        return "TILING_KEY_VAR" in self.used_macros or bool(re.search(r"\bconstexpr\b[^;{]*OPSMATH_KEY_IS", self.text))


def _unquoted(condition: str) -> str:
    return " ".join("".join(shlex.split(condition)).split()) if condition.startswith('"') else condition


class Prober:
    """Asks about one kernel. `macros` are those of a dtype row, and TILING_KEY_VAR if the key is known."""

    def __init__(self, project: Project, source: Path) -> None:
        self.project = project
        self.source = source  # from the operator's folder
        self.flags = [*project.manifest().kernel_flags, "-w"]
        self.files_read: set[str] = set()
        self._known: list[tuple[dict[str, str], Probe]] = []

    def probe(self, macros: dict[str, str]) -> Probe:
        macros = {"TILING_KEY_VAR": "TILING_KEY_VAR"} | macros
        for steering, probe in self._known:
            if steering.items() <= macros.items():
                return probe
        probe = self._preprocess(macros)
        if conditions := [registration.condition for registration in probe.registrations]:
            probe = self._preprocess(macros, conditions)  # out of their quotes, they show which macros they read
        # A type cannot steer the preprocessor, but a number can.
        numbers = [name for name in macros if name in probe.used_macros and not name.startswith("DTYPE_")]
        self._known.append(({name: macros[name] for name in numbers}, probe))
        return probe

    def named_keys(self, macros: dict[str, str]) -> list[int]:
        """The values in TILING_KEY_IS; none if one of them is known only at run time, or inside a template."""
        expressions = dict(self.probe(macros).records("KEY"))
        if not expressions:
            return []
        try:
            (keys,) = constant_values(self.project, [", ".join(f"0ULL + {text}" for text in expressions.values())])
        except BuildError:  # they need the kernel's own names
            reported = dict(_KEY_REPORT.findall(self._outline(macros)))
            keys = tuple(map(int, reported.values())) if reported.keys() >= expressions.keys() else ()
        return list(dict.fromkeys(keys))

    def _preprocess(self, macros: dict[str, str], conditions: Sequence[str] = ()) -> Probe:
        stub = render("kernel_probe.cpp.j2", start=_START, macros=macros, source=self.source, conditions=conditions)
        with tempfile.TemporaryDirectory(dir=self.project.work) as folder:
            source, output, depfile = (Path(folder, f"probe.{suffix}") for suffix in ("cpp", "ii", "d"))
            source.write_text(stub, "utf-8")
            flags = [*self.flags, "-E", "-P", "-dU", "-MD", "-MT", "probe", "-MF", str(depfile)]
            command = [find_compiler().path, *flags, str(source), "-o", str(output)]
            self.project.check(run_tool(command, self.project.options.verbose))
            prelude, _, text = output.read_text("utf-8", errors="replace").partition(_START)
            self.files_read.update(files_in_depfile(depfile)[1:])
        lines = text.split("\n")
        used = frozenset(line.split()[1] for line in lines if line.startswith("#define "))  # the report of -dU
        return Probe(prelude, "\n".join(line for line in lines if not line.startswith("#")), used)

    def _outline(self, macros: dict[str, str]) -> str:
        """The compiler's messages about kernel_outline.cpp.j2."""
        macros = {"TILING_KEY_VAR": "0UL", "OPSIM_TILING_STRUCT": "int"} | macros
        with tempfile.TemporaryDirectory(dir=self.project.work) as folder:
            source = Path(folder, "outline.cpp")
            source.write_text(render("kernel_outline.cpp.j2", macros=macros, source=self.source), "utf-8")
            flags = [f"-include{self.project.simulator.precompiled}/kernel.h", *self.flags, "-fpermissive"]
            command = [
                find_compiler().path,
                *flags,
                "-fsyntax-only",
                "-fmax-errors=0",
                "-Wno-fatal-errors",
                str(source),
            ]
            return run_tool(command, self.project.options.verbose).output
