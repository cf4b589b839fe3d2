"""Generating the sources that lead from a dtype row and a tiling key to the right instance of a kernel."""

import re
from dataclasses import dataclass
from pathlib import Path

from opsmath.build.probe import Probe, probe_kernel
from opsmath.build.project import Project
from opsmath.build.result import BuildError
from opsmath.describe import Description
from opsmath.generate.render import render
from opsmath.model import Operator
from opsmath.template_keys import template_instances

_INTEGER = re.compile(r"\b(0[xX][0-9a-fA-F]+|[1-9]\d*|0)[uUlL]*\b")
_LAUNCH = re.compile(r"\b[\w:]+\s*(?:<[^<>;]*>\s*)?<<<[^;]*>>>[^;]*")


@dataclass(frozen=True)
class Dispatch:
    sources: dict[str, str]  # "row0/main.cpp"; each folder becomes one library
    variants: dict[str, str]  # from a library's name in the package, "row2" or "all", to the folder that serves it

    def without(self, folder: str) -> "Dispatch":
        return Dispatch(
            {path: text for path, text in self.sources.items() if not path.startswith(f"{folder}/")},
            {name: other for name, other in self.variants.items() if other != folder},
        )


@dataclass(frozen=True)
class _Call:
    key: int
    function: str
    tiling_struct: str | None = None


@dataclass(frozen=True)
class _Unit:
    """One compilation of the kernel's source."""

    macros: dict[str, str]
    calls: list[_Call]


def _row_macros(operator: Operator, row: int) -> dict[str, str]:
    macros = {}
    for tensor in operator.tensors:
        name, dtype = tensor.name.upper(), tensor.dtypes[row]
        macros[f"DTYPE_{name}"] = dtype.kernel_type
        macros[f"ORIG_DTYPE_{name}"] = dtype.ge
        macros[f"FORMAT_{name}"] = f"FORMAT_{tensor.formats[row]}"
    return macros


def _number(text: str) -> int | None:
    found = _INTEGER.fullmatch(text.strip("() "))
    return int(found[1], 0) if found else None


def _holds(condition: str, key: int) -> bool:
    """A condition of REGISTER_TILING_FOR_TILINGKEY, such as "(TILING_KEY_VAR & 4) == 4"."""
    python = _INTEGER.sub(lambda found: str(int(found[1], 0)), condition.replace("TILING_KEY_VAR", str(key)))
    if not re.fullmatch(r"[\d\s()<>=!&|^%/+-]+", python):
        raise BuildError(f"REGISTER_TILING_FOR_TILINGKEY: '{condition}' may hold only TILING_KEY_VAR and integers")
    for operator, word in (("&&", " and "), ("||", " or "), ("/", "//")):
        python = python.replace(operator, word)
    try:
        return bool(eval(re.sub(r"!(?!=)", " not ", python).strip(), {"__builtins__": {}}))
    except (SyntaxError, ArithmeticError, TypeError):
        raise BuildError(f"REGISTER_TILING_FOR_TILINGKEY: '{condition}' is not an expression") from None


def _without_launches(source: Path) -> str:
    """A copy for g++ of a source that also has a host function with `kernel<<<...>>>(...)`; else nothing.

    Packages never call that function. Lines and includes still lead to the original.
    """

    def locate(include: re.Match[str]) -> str:
        beside = source.parent / include[2]
        return f'{include[1]}"{beside}"' if beside.is_file() else include[0]

    text = source.read_text(encoding="utf-8-sig", errors="replace")
    if not re.search(r"<<<[^;]*>>>\s*\(", text):
        return ""
    text = _LAUNCH.sub(lambda launch: "__builtin_trap()" + "\n" * launch[0].count("\n"), text)
    return f'#line 1 "{source}"\n' + re.sub(r'(#\s*include\s*)"([^"]+)"', locate, text)


class _Generator:
    def __init__(self, project: Project, description: Description, operator: Operator, source: Path) -> None:
        self.project = project
        self.description = description
        self.operator = operator
        self.config = description.configs.get(project.options.soc, {})
        self.source = source
        self.copy = _without_launches(project.folder.path / self.source)
        self.files_read: set[str] = set()

    def _probe(self, row: int) -> Probe:
        probe = probe_kernel(self.project, self.source, _row_macros(self.operator, row))
        self.files_read.update(probe.files)
        return probe

    def _find_entry(self, probe: Probe) -> tuple[str, int]:
        entries = probe.entries()
        names = [self.config.get("opInterface.value", ""), self.description.operator.name, self.source.stem]
        name = next((name for name in names if name in entries), None)
        if name is None:
            found = f"it has {', '.join(entries)}" if entries else "it has none"
            raise BuildError(f"{self.source} needs a __global__ function named {next(filter(None, names))}; {found}")
        expected = [tensor.name for tensor in self.operator.tensors]
        expected += ["the output shapes"] * self.description.computes_shapes + ["workspace", "tiling"]
        if entries[name] != len(expected):
            raise BuildError(f"the kernel {name} has {entries[name]} parameters, but is passed {', '.join(expected)}")
        return name, len(expected)

    def _tiling_struct(self, probe: Probe, call: _Call) -> str:
        for arguments in probe.calls("REGISTER_TILING_FOR_TILINGKEY"):
            condition, _, struct = arguments.partition(",")
            if _holds(condition.strip().strip('"'), call.key):
                return struct.strip()
        default = next(iter(probe.calls("REGISTER_TILING_DEFAULT")), self.description.tiling_struct)
        if found := call.tiling_struct or self.description.keyed_tiling_structs.get(call.key) or default:
            return found
        raise BuildError("GET_TILING_DATA needs REGISTER_TILING_DEFAULT in the kernel, or REGISTER_TILING_DATA_CLASS")

    def _variant(self, probe: Probe, row: int | None) -> dict[str, str]:
        """The sources of one library: a single file, unless the kernel's text differs from key to key."""
        entry, argument_count = self._find_entry(probe)
        macros = {
            name: value for name, value in _row_macros(self.operator, row or 0).items() if name in probe.used_macros
        }
        calls = [
            _Call(instance.key, f"{entry}<{', '.join(instance.arguments)}>", instance.tiling_struct)
            for instance in template_instances(probe.text, self.operator, row)
        ]
        any_key = False
        if not calls and template_instances(probe.text, self.operator, None):
            return {}  # ASCENDC_TPL_SEL leaves this row out, so a call with it finds no kernel
        if not calls:
            numbers = [_number(text) for text in probe.calls("OPSMATH_KEY_IS")]
            any_key = not numbers or None in numbers
            calls = [_Call(key or 0, entry) for key in ([0] if any_key else dict.fromkeys(numbers))]
            if re.search(rf"\b{entry}\s*\(", probe.prelude):  # such as floor, which the C library declares too
                macros[f"{entry}(...)"] = f"{entry}_kernel(__VA_ARGS__)"

        units: dict[str, _Unit] = {}
        for call in calls:
            own = dict(macros)
            if "OPSIM_TILING_STRUCT" in probe.text:  # what GET_TILING_DATA reads
                own["OPSIM_TILING_STRUCT"] = self._tiling_struct(probe, call)
            if probe.needs_constant_key and not any_key:
                own["TILING_KEY_VAR"] = f"{call.key}UL"
            units.setdefault(repr(own), _Unit(own, [])).calls.append(call)
        return {
            f"key_{unit.calls[0].key}.cpp" if index else "main.cpp": render(
                "kernel_dispatch.cpp.j2",
                unit=unit,
                source="../source.h" if self.copy else self.source,
                tiling_header=self.description.tiling_header and not probe.calls("REGISTER_TILING_DEFAULT"),
                argument_count=argument_count,
                keys=[] if index else [call.key for call in calls],
                any_key=any_key,
                auto_sync=self.operator.settings.auto_sync,
            )
            for index, unit in enumerate(units.values())
        }

    def generate(self) -> Dispatch:
        first = self._probe(0)
        used = first.used_macros & _row_macros(self.operator, 0).keys()
        # A type cannot steer the preprocessor, but the numbers behind ORIG_DTYPE_ and FORMAT_ can.
        text_varies = any(not name.startswith("DTYPE_") for name in used)
        libraries = {
            f"row{row}": self._variant(self._probe(row) if row and text_varies else first, row)
            for row in range(self.operator.row_count if used else 0)
        } or {"all": self._variant(first, None)}

        dispatch = Dispatch({"tiling_data.h": self.description.tiling_header, "source.h": self.copy}, {})
        folders: dict[str, str] = {}
        for name, sources in libraries.items():
            if sources:
                folder = dispatch.variants[name] = folders.setdefault(repr(sources), name)
                dispatch.sources.update({f"{folder}/{file}": text for file, text in sources.items()})
        return dispatch


def generate_dispatch(
    project: Project, description: Description, operator: Operator, source: Path
) -> tuple[Dispatch, set[str]]:
    """Also returns the files on which the result depends."""
    generator = _Generator(project, description, operator, source)
    return generator.generate(), generator.files_read
