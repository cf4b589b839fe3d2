"""What the compiler shows of a kernel: its entry, its tiling keys and structs, and the dtype macros that it reads."""

import re
import shlex
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path

from opsmath.base.staleness import files_in_depfile
from opsmath.base.tools import find_compiler, run_tool
from opsmath.build.constants import constant_values
from opsmath.build.diagnose import explain
from opsmath.build.kernel_flags import CUBE_SIDE
from opsmath.build.kernel_types import names_cube
from opsmath.build.result import BuildError
from opsmath.build.simulator import Simulator
from opsmath.build.template_keys import Instance, Item, template_instances
from opsmath.chips import DEFAULT_CHIPS, find_chip
from opsmath.generate.render import render
from opsmath.operator.model import Operator

_START = "OPSMATH_KERNEL_STARTS"
# The errors that kernel_outline.cpp.j2 draws.
_ENTRY_REPORT = re.compile(
    r"'warn_if_not_aligned' may not be specified for '[^(\n]*?(\w+)\((.*?)\)(?:'| \[with| noexcept)"
)
_FREE_NAME_REPORT = re.compile(r"^opsmath_free_name:(\d+):\d+: error", re.MULTILINE)
_UNDECLARED = re.compile(r"error: '(\w+)' was not declared in this scope")
_KEY_REPORT = re.compile(r"incomplete type 'OpsmathKey<(\d+), (\d+)>'")


@dataclass(frozen=True)
class Registration:
    """The struct that GET_TILING_DATA reads for some keys."""

    condition: str
    struct: str
    place: str = ""  # as #line takes it


@dataclass(frozen=True)
class Outline:
    entries: dict[str, int]  # the __global__ functions, each with its number of parameters
    complete: bool  # no mistake in the kernel has hidden one of them
    taken_names: frozenset[str]  # of those asked about, the ones that the C library or the simulator has too
    # The templates of AscendC that are called as `Muls<float, false>(...)` with no using.
    found_by_arguments: tuple[str, ...]


@dataclass(frozen=True)
class Probe:
    text: str  # the kernel after preprocessing
    used_macros: frozenset[str]
    files: tuple[str, ...]  # that it read
    cube_text: str | None = None  # after preprocessing for cube cores, if it names anything of theirs

    @cached_property
    def _records(self) -> list[list[str]]:
        """With those that only the cube side has. A key's site is a number that counts on one side."""
        records = _records_in(self.text)
        keys = [record[-1] for record in records if record[0] == "OPSMATH_KEY"]
        for kind, *fields in _records_in(self.cube_text or ""):
            if kind == "OPSMATH_KEY":
                records += [] if fields[-1] in keys else [[kind, f"cube {fields[0]}", *fields[1:]]]
            elif [kind, *fields] not in records:
                records.append([kind, *fields])
        return records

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


def _records_in(text: str) -> list[list[str]]:
    bodies = (part.partition("+ OPSMATH_CLOSE")[0] for part in text.split("OPSMATH_OPEN +")[1:])
    return [[field.replace("\n", " ").strip() for field in body.split("+ OPSMATH_NEXT +")] for body in bodies]


def _unquoted(condition: str) -> str:
    return " ".join("".join(shlex.split(condition)).split()) if condition.startswith('"') else condition


class Prober:
    """Asks about one kernel. `macros` are those of a dtype row, and TILING_KEY_VAR if the key is known."""

    def __init__(self, source: Path, flags: Sequence[str], simulator: Simulator, work: Path, verbose: bool) -> None:
        self.source = source  # as an #include finds it
        self.flags = [*flags, "-w"]
        self.simulator = simulator
        self.work = work
        self.verbose = verbose
        self.files_read: set[str] = set()
        self._known: list[tuple[dict[str, str], Probe]] = []

    @property
    def names_cube(self) -> bool:
        """In any variant that has been probed."""
        return any(probe.cube_text is not None for _, probe in self._known)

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

    def outline(self, macros: dict[str, str], names: Sequence[str], tiling_header: str) -> Outline:
        messages = self._provoke(macros, names, tiling_header)
        reports = _ENTRY_REPORT.findall(messages)
        free = {names[int(line) - 1] for line in _FREE_NAME_REPORT.findall(messages)}
        text = self.probe(macros).text
        called = (
            name
            for name in dict.fromkeys(_UNDECLARED.findall(messages))
            if f"'AscendC::{name}'" in messages and re.search(rf"\b{name}\s*<[^;{{}}]*?>\s*\(", text)
        )
        return Outline(
            {name: parameters.count(",") + 1 if parameters else 0 for name, parameters in reports},
            len(reports) >= len(self.probe(macros).records("ENTRY")),
            frozenset(names) - free,
            tuple(called),
        )

    def instances(self, macros: dict[str, str], operator: Operator, row: int | None) -> list[Instance]:
        records = self.probe(macros).records("TEMPLATE")
        if not records:
            return []
        formats = sorted({name for tensor in operator.tensors for name in tensor.formats})
        lists = list(dict.fromkeys(values for _, _, values in records))
        try:
            codes, *numbers = self.values([", ".join(f"C_FORMAT_{name}" for name in formats), *lists])
        except BuildError as error:
            cause = str(error).partition(" ")[2]  # without the place, which is in a file of ours
            raise BuildError(
                f"template arguments must be numbers or macros for numbers: {cause}", error.details
            ) from None
        values = dict(zip(lists, numbers, strict=True))
        items = [Item(kind.strip('"'), name.strip('"'), values[text]) for kind, name, text in records]
        chip = find_chip(DEFAULT_CHIPS[self.simulator.soc])
        return template_instances(items, dict(zip(formats, codes, strict=True)), operator, row, chip)

    def named_keys(self, macros: dict[str, str], tiling_header: str) -> list[int]:
        """The values in TILING_KEY_IS; none if one of them is known only at run time, or inside a template."""
        expressions = dict(self.probe(macros).records("KEY"))
        if not expressions:
            return []
        try:
            (keys,) = self.values([", ".join(f"0ULL + {text}" for text in expressions.values())])
        except BuildError:  # they need the kernel's own names
            reported = dict(_KEY_REPORT.findall(self._provoke(macros, (), tiling_header)))
            keys = tuple(map(int, reported.values())) if reported.keys() >= expressions.keys() else ()
        return list(dict.fromkeys(keys))

    def values(self, lists: list[str]) -> list[tuple[int, ...]]:
        return constant_values(lists, self.simulator.include, self.work)

    def _preprocess(self, macros: dict[str, str], conditions: Sequence[str] = ()) -> Probe:
        vector = self._preprocess_side(macros, conditions)
        for_cube = cache(partial(self._preprocess_side, macros, conditions, CUBE_SIDE))
        ours = [self.simulator.home]
        if not self.simulator.has_cube or not names_cube(vector.files, lambda: for_cube().files, self.flags, ours):
            return vector
        cube = for_cube()
        files = tuple(dict.fromkeys((*vector.files, *cube.files)))
        return Probe(vector.text, vector.used_macros | cube.used_macros, files, cube.text)

    def _preprocess_side(self, macros: dict[str, str], conditions: Sequence[str], *side: str) -> Probe:
        stub = render("kernel_probe.cpp.j2", start=_START, macros=macros, source=self.source, conditions=conditions)
        with tempfile.TemporaryDirectory(dir=self.work) as folder:
            source, output, depfile = (Path(folder, f"probe.{suffix}") for suffix in ("cpp", "ii", "d"))
            source.write_text(stub, "utf-8")
            flags = [*self.flags, *side, "-E", "-P", "-dU", "-MD", "-MT", "probe", "-MF", str(depfile)]
            command = [find_compiler().path, *flags, str(source), "-o", str(output)]
            if not (run := run_tool(command, self.verbose)).succeeded:
                raise explain(run.output, self.simulator.home)
            _, _, text = output.read_text("utf-8", errors="replace").partition(_START)
            files = tuple(files_in_depfile(depfile)[1:])
        self.files_read.update(files)
        lines = text.split("\n")
        used = frozenset(line.split()[1] for line in lines if line.startswith("#define "))  # the report of -dU
        return Probe("\n".join(line for line in lines if not line.startswith("#")), used, files)

    def _provoke(self, macros: dict[str, str], names: Sequence[str], tiling_header: str) -> str:
        """The compiler's messages about kernel_outline.cpp.j2."""
        macros = {"TILING_KEY_VAR": "0UL", "OPSIM_TILING_STRUCT": "int"} | macros
        with tempfile.TemporaryDirectory(dir=self.work) as folder:
            source = Path(folder, "outline.cpp")
            values = {"macros": macros, "names": names, "tiling_header": tiling_header, "source": self.source}
            source.write_text(render("kernel_outline.cpp.j2", **values), "utf-8")
            flags = [f"-include{self.simulator.precompiled}/kernel.h", *self.flags, "-fpermissive"]
            command = [
                find_compiler().path,
                *flags,
                "-fsyntax-only",
                "-fmax-errors=0",
                "-Wno-fatal-errors",
                str(source),
            ]
            return run_tool(command, self.verbose).output
