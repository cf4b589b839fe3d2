"""Generating the sources that lead from a dtype row and a tiling key to the right instance of a kernel."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from opsmath.base.errors import OpsmathError
from opsmath.build.device_subset import ENTRY
from opsmath.build.kernel_types import Cores, KernelType
from opsmath.build.launches import without_launches
from opsmath.build.operator_types import compiled_types, stated_type
from opsmath.build.probe import Probe, Prober, Registration
from opsmath.build.result import BuildError
from opsmath.generate.render import render
from opsmath.operator.describe import Description
from opsmath.operator.model import Operator

CUBE_PREFIX = "cube_"  # of the sources that are compiled for cube cores
NEEDS_CUBE = "needs_cube.h"  # is among the sources of a kernel that may call the cube unit's library
_NO_STRUCT = "GET_TILING_DATA needs REGISTER_TILING_DEFAULT in the kernel, or REGISTER_TILING_DATA_CLASS"
_MAX_KEYS_SHOWN = 32


class NoVariantError(OpsmathError):
    """A launch has asked for a kernel that the build does not have."""


@dataclass(frozen=True)
class Dispatch:
    sources: dict[str, str | bytes]  # "row0/main.cpp"; each folder becomes one library
    variants: dict[str, str]  # from a library's name in the package, "row2" or "all", to the folder that serves it

    def without(self, folder: str) -> "Dispatch":
        return Dispatch(
            {path: text for path, text in self.sources.items() if not path.startswith(f"{folder}/")},
            {name: other for name, other in self.variants.items() if other != folder},
        )


@dataclass(frozen=True)
class _Entry:
    name: str
    argument_count: int
    name_is_taken: bool  # such as floor, which the C library declares too
    found_by_arguments: tuple[str, ...]  # as in Outline


@dataclass(frozen=True)
class _Call:
    key: int
    function: str
    tiling_struct: str | None = None
    cores: Cores | None = None  # as ASCENDC_TPL_SEL gives them


@dataclass(frozen=True)
class _Unit:
    """One compilation of the kernel's source."""

    macros: dict[str, str]
    registrations: list[Registration]  # the compiler chooses among these, and falls back on `struct`
    struct: str | None  # what GET_TILING_DATA reads, if the kernel has that
    tiling_header: bool
    calls: list[_Call]


def _row_macros(operator: Operator, row: int) -> dict[str, str]:
    macros = {}
    for tensor in operator.tensors:
        name, dtype = tensor.name.upper(), tensor.dtypes[row]
        macros[f"DTYPE_{name}"] = dtype.kernel_type
        macros[f"ORIG_DTYPE_{name}"] = dtype.ge
        macros[f"FORMAT_{name}"] = f"FORMAT_{tensor.formats[row]}"
    return macros


def plain_prelude(operator: Operator) -> str:
    """As much of `Dispatcher.prelude` as is known without reading the kernel."""
    return "".join(f"#define {name} {value}\n" for name, value in _row_macros(operator, 0).items())


class Dispatcher:
    def __init__(self, prober: Prober, description: Description, operator: Operator, folder: Path, soc: str) -> None:
        self.prober = prober
        self.description = description
        self.operator = operator
        self.config = description.configs.get(soc, {})
        self.source = prober.source
        self.copy = without_launches(folder / self.source)
        self.entry = self._find_entry(_row_macros(operator, 0))

    def all_variants(self, jobs: int, constant_key: bool) -> Dispatch:
        """With `constant_key`, a kernel that has TILING_KEY_IS is compiled for each key apart."""
        libraries = self._libraries(jobs, constant_key)
        dispatch = Dispatch(self._shared_sources(), {})
        folders: dict[str, str] = {}
        for name, sources in libraries.items():
            if sources:
                folder = dispatch.variants[name] = folders.setdefault(repr(sources), name)
                dispatch.sources.update({f"{folder}/{file}": text for file, text in sources.items()})
        return dispatch

    def one_variant(self, row: int, key: int) -> dict[str, str | bytes]:
        """The sources of a library that serves this launch, and compiles no more than it must."""
        calls = self._calls(row)
        if calls is None:
            raise NoVariantError(f"the package has no kernel for dtype row {row}, which ASCENDC_TPL_SEL leaves out")
        launched = [call for call in calls if call.key == key]
        if calls and not launched:
            keys = [*(str(call.key) for call in calls[:_MAX_KEYS_SHOWN]), *["..."] * (len(calls) > _MAX_KEYS_SHOWN)]
            raise NoVariantError(
                f"tiling chose the key {key}, but for these dtypes the kernel has only the keys [{', '.join(keys)}]"
            )
        sources, _ = self._variant(row, launched, constant_key=True)
        return self._shared_sources() | {f"variant/{file}": text for file, text in sources.items()}

    def prelude(self, rows: Iterable[int]) -> tuple[str, tuple[str, ...]]:
        """What precedes the kernel's source, and the files then read, for the first of `rows` and of its keys."""
        row, calls = next(((row, calls) for row in rows if (calls := self._calls(row)) is not None), (0, []))
        macros = _row_macros(self.operator, row)
        units = self._keyed_units(calls[:1], macros, constant_key=True) or self._any_key_units(macros)[0]
        # With the macros that it does not read yet, which its author may be about to type.
        unit = replace(units[0], macros=macros | units[0].macros)
        text = self._render(unit, source=None, keys=[], any_key=not calls, choices=[])
        if self.copy and self.entry.name_is_taken:  # in a launch, no parenthesis follows the name
            text += f"#undef {self.entry.name}\n#define {self.entry.name} {self.entry.name}_kernel\n"
        return text, self.prober.probe(unit.macros).files

    def counts_in_cube_cores(self, row: int) -> bool:
        """Whether all keys of the row have the same type, and that has a cube core."""
        calls = self._calls(row)
        types = set() if calls is None else set(self._types(row, calls).values())
        return len(types) == 1 and types.pop().cubes > 0

    def _shared_sources(self) -> dict[str, str | bytes]:
        marks = {NEEDS_CUBE: ""} if self.prober.names_cube else {}
        return {"tiling_data.h": self.description.tiling_header, "source.h": self.copy, **marks}

    def _tiling_header(self, probe: Probe) -> str:
        return "" if probe.default_struct else self.description.tiling_header

    def _find_entry(self, macros: dict[str, str]) -> _Entry:
        names = [self.config.get("opInterface.value", ""), self.description.operator.name, self.source.stem]
        names = [name for name in dict.fromkeys(names) if name.isidentifier()]
        outline = self.prober.outline(macros, names, self._tiling_header(self.prober.probe(macros)))
        entries = outline.entries
        name = next((name for name in names if name in entries), names[0])
        if name not in entries and outline.complete:  # or else compiling it will show the mistake
            found = f"it has {', '.join(entries)}" if entries else "it has none"
            raise BuildError(f"{self.source} needs a __global__ function named {name}; {found}")
        expected = [tensor.name for tensor in self.operator.tensors]
        expected += ["the output shapes"] * self.description.computes_shapes + ["workspace", "tiling"]
        if entries.get(name, len(expected)) != len(expected):
            raise BuildError(f"the kernel {name} has {entries[name]} parameters, but is passed {', '.join(expected)}")
        return _Entry(name, len(expected), name in outline.taken_names, outline.found_by_arguments)

    def _structs(self, probe: Probe, call: _Call | None) -> tuple[list[Registration], str | None]:
        """The registrations, of which the first that holds counts, and the struct for all other keys."""
        if not probe.records("READ"):
            return [], None
        keyed, registrations = self.description.keyed_tiling_structs, probe.registrations
        fallback = probe.default_struct or self.description.tiling_struct
        if call:
            fallback = call.tiling_struct or keyed.get(call.key) or fallback
        else:
            registrations += [Registration(f"TILING_KEY_VAR == {key}UL", struct) for key, struct in keyed.items()]
        if not registrations and not fallback:
            raise BuildError(_NO_STRUCT)
        return registrations, fallback

    def _unit(self, probe: Probe, macros: dict[str, str], call: _Call | None) -> _Unit:
        used = {name: value for name, value in macros.items() if name in probe.used_macros}
        return _Unit(used, *self._structs(probe, call), bool(self._tiling_header(probe)), [])

    def _keyed_units(self, calls: list[_Call], macros: dict[str, str], constant_key: bool) -> list[_Unit]:
        units: dict[str, _Unit] = {}
        for call in calls:
            key = {"TILING_KEY_VAR": f"{call.key}UL"}
            probe = self.prober.probe(macros | key)
            unit = self._unit(probe, macros, call)
            if "TILING_KEY_VAR" in probe.used_macros or unit.registrations or (constant_key and probe.records("KEY")):
                unit.macros.update(key)
            units.setdefault(repr(unit), unit).calls.append(call)
        return list(units.values())

    def _any_key_units(self, macros: dict[str, str]) -> tuple[list[_Unit], list[int]]:
        """A unit for each struct, among which the launch chooses.

        Also returns the number of the unit for each registration, and last that for all other keys.
        """
        entry, whole = self.entry.name, self._unit(self.prober.probe(macros), macros, None)
        if not whole.registrations:
            return [replace(whole, calls=[_Call(0, entry)])], []
        chosen = [*(registration.struct for registration in whole.registrations), whole.struct]
        structs = list(dict.fromkeys(chosen))
        units = [replace(whole, struct=struct, calls=[_Call(at, entry)]) for at, struct in enumerate(structs) if struct]
        return units, [structs.index(struct) for struct in chosen]

    def _calls(self, row: int | None) -> list[_Call] | None:
        """Empty for a kernel that serves any key; None if ASCENDC_TPL_SEL leaves the row out."""
        macros, entry = _row_macros(self.operator, row or 0), self.entry.name
        if instances := self.prober.instances(macros, self.operator, row):
            return [
                _Call(each.key, f"{entry}<{', '.join(each.arguments)}>", each.tiling_struct, each.cores)
                for each in instances
            ]
        if self.prober.instances(macros, self.operator, None):
            return None
        keys = self.prober.named_keys(macros, self._tiling_header(self.prober.probe(macros)))
        return [_Call(key, entry) for key in keys]

    def _variant(self, row: int | None, calls: list[_Call] | None, constant_key: bool) -> tuple[dict[str, str], bool]:
        """The sources of one library, and whether they depend on the row.

        They are a single file, unless the kernel's text or its tiling struct differs from key to key.
        """
        if calls is None:
            return {}, True
        macros = _row_macros(self.operator, row or 0)
        units, choices = self._units(calls, macros, constant_key)
        types = self._types(row, calls)
        sources = self._side(units, choices, types, on_cube=False)
        if any(cores.cubes for cores in types.values()):
            sources |= self._side(units, choices, types, on_cube=True)
        return sources, any(unit.macros.keys() & macros.keys() for unit in units)

    def _units(self, calls: list[_Call], macros: dict[str, str], constant_key: bool) -> tuple[list[_Unit], list[int]]:
        return (self._keyed_units(calls, macros, constant_key), []) if calls else self._any_key_units(macros)

    def _side(
        self, units: list[_Unit], choices: list[int], types: Mapping[int | None, Cores], on_cube: bool
    ) -> dict[str, str]:
        """The sources for one kind of core, with only the calls that start it. The first has the table."""
        starting = {key for key, cores in types.items() if (cores.cubes if on_cube else cores.vectors)}
        any_key = None in types
        keys = [call.key for unit in units for call in unit.calls]
        compiled = dict.fromkeys(key for key in keys if (starting if any_key else key in starting))  # an ordered set
        own = [replace(unit, calls=[call for call in unit.calls if call.key in compiled]) for unit in units]
        own = [unit for unit in own if unit.calls] or [_Unit({}, [], None, False, [])]
        return {
            CUBE_PREFIX * on_cube + (f"key_{unit.calls[0].key}.cpp" if index else "main.cpp"): self._render(
                unit,
                source=self._included,
                keys=[] if index else keys,
                compiled=compiled,
                any_key=any_key,
                choices=choices if compiled else [],
                cube_types=types if on_cube else None,
            )
            for index, unit in enumerate(own)
        }

    @property
    def _included(self) -> str | Path:
        return "../source.h" if self.copy else self.source

    def _types(self, row: int | None, calls: list[_Call]) -> dict[int | None, Cores]:
        """By key. A kernel that serves any key has None for those without a type of their own.

        A kernel that states no type has one for all its keys, and a template has one for each instance.
        """
        macros, stated = _row_macros(self.operator, row or 0), cache(partial(stated_type, self.prober))
        if not calls:
            kind = stated(self.prober.probe(macros)) or self._compiled_types([], macros, apart=False)[0]
            return dict([*kind.keyed.items(), (None, kind.default)])
        types: dict[int | None, Cores] = {call.key: call.cores for call in calls if call.cores}
        for call in (call for call in calls if not call.cores):
            if known := stated(self.prober.probe(macros | {"TILING_KEY_VAR": f"{call.key}UL"})):
                types[call.key] = known.of_key(call.key)
        rest = [call for call in calls if call.key not in types]
        if rest and rest[0].function != self.entry.name:
            found = zip(rest, self._compiled_types(rest, macros, apart=True), strict=True)
            types |= {call.key: kind.of_key(call.key) for call, kind in found}
        elif rest:
            every = self._calls(row) or []
            (kind,) = self._compiled_types(every, macros, apart=False)
            if kind.keyed and not kind.has_default and (untyped := {call.key for call in every} - kind.keyed.keys()):
                raise BuildError(
                    f"the key {min(untyped)} has no kernel type as others do; add KERNEL_TASK_TYPE_DEFAULT"
                )
            types |= {call.key: kind.of_key(call.key) for call in rest}
        return {call.key: types[call.key] for call in calls}

    def _compiled_types(self, calls: list[_Call], macros: dict[str, str], apart: bool) -> list[KernelType]:
        def ask(constant_key: bool) -> list[KernelType]:
            units, _ = self._units(calls, macros, constant_key)
            values: dict[str, object] = {
                "source": self._included,
                "keys": [],
                "any_key": not calls,
                "choices": [],
                "states": True,
            }
            sources = {f"types/{index}.cpp": self._render(unit, **values) for index, unit in enumerate(units)}
            roots = [f"{ENTRY}{call.key}" for call in calls or (call for unit in units for call in unit.calls)]
            groups = [[root] for root in roots] if apart else [roots]
            return compiled_types(self.prober, self._shared_sources() | sources, groups)

        try:
            return ask(constant_key=False)
        except BuildError:
            return ask(constant_key=True)

    def _render(self, unit: _Unit, **values: object) -> str:
        is_template = any(call.function != self.entry.name for call in unit.calls)
        return render(
            "kernel_dispatch.cpp.j2",
            unit=unit,
            renamed=self.entry.name if self.entry.name_is_taken and not is_template else None,
            argument_count=self.entry.argument_count,
            found_by_arguments=self.entry.found_by_arguments,
            no_struct=_NO_STRUCT,
            auto_sync=self.operator.contract.auto_sync,
            **{"cube_types": None, "states": False, **values},
        )

    def _libraries(self, jobs: int, constant_key: bool) -> dict[str, dict[str, str]]:
        def variant(row: int | None) -> tuple[dict[str, str], bool]:
            return self._variant(row, self._calls(row), constant_key)

        macros = _row_macros(self.operator, 0)
        if not self.prober.probe(macros).used_macros & macros.keys():
            sources, reads_row = variant(None)  # it may yet read them for some keys
            if not reads_row:
                return {"all": sources}
        with ThreadPoolExecutor(jobs) as pool:
            rows = pool.map(variant, range(self.operator.row_count))
            return {f"row{row}": sources for row, (sources, _) in enumerate(rows)}
