"""Making one object of a program's source, which has been compiled for vector cores and perhaps for cube cores too.

The cube side keeps all its symbols to itself and initialises nothing, so host code exists once as far as the program
can tell. A table leads from each kernel to its twin on that side. Other sources find the twin of a device function
under its name and TWIN_SUFFIX.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from opsmath.base.tools import find_compiler, find_tool, run_tool
from opsmath.build.device_subset import KERNEL, ON_DEVICE, STANDARD
from opsmath.build.gimple import Function, key_of, reached_from
from opsmath.build.kernel_types import Sides
from opsmath.build.result import BuildError
from opsmath.run.host_variables import require_no_host_variables

TWIN_SUFFIX = ".cube"
_INVOKER = "_ZN5opsim12InvokeKernel"  # see kernel_launch.h
_LISTED = re.compile(r"^(\w+) (.)(.).{4}(.) (\S+)\t\w+ +(?:\.hidden )?(\S+)$", re.MULTILINE)
_WRITABLE = (".bss", ".data")
_MERGEABLE_SECTIONS = (".text.", ".rodata.")
# Priority 99 tells the sanitizer of the side's global variables.
_INITIALISERS = [
    f"--remove-section={no}.{kind}_array{end}" for kind in ("init", "fini") for no, end in (("", "*"), ("!", ".00099"))
]

Run = Callable[..., str]


class Symbol(NamedTuple):
    """A line of objdump's listing."""

    offset: str
    scope: str  # l for local, g for global
    weak: str  # w
    kind: str  # F for a function, O for an object
    section: str
    name: str

    @property
    def is_exported(self) -> bool:
        return self.section != "*UND*" and self.scope != "l"

    def alias(self, name: str, binding: str) -> str:
        kind = "function" if self.kind == "F" else "object"
        return f"--add-symbol={name}={self.section}:0x{self.offset},{binding},{kind}"


class Object:
    def __init__(self, path: Path, functions: Mapping[str, Function], run: Run) -> None:
        self.path, self.functions, self._run = path, functions, run
        listed = map(Symbol._make, _LISTED.findall(run(find_tool("objdump"), "--syms", path)))
        self.symbols = {symbol.name: symbol for symbol in listed}

    @property
    def kernels(self) -> list[str]:
        return [name for name, function in self.functions.items() if KERNEL in function.attributes]

    @property
    def exported_device_functions(self) -> list[Symbol]:
        return [
            symbol
            for symbol in self.symbols.values()
            if symbol.is_exported
            and not symbol.name.startswith(("_ZN5opsim", "_ZNK5opsim", "_ZN7AscendC", "_ZNK7AscendC"))
            and (function := self.functions.get(key_of(symbol.name)))
            and {KERNEL, ON_DEVICE}.intersection(function.attributes)
        ]

    @property
    def launched_elsewhere(self) -> dict[str, str]:
        """The kernels of other sources that it launches without knowing their address, by the function that does."""
        return {
            invoker: callee
            for invoker in self.functions
            if invoker.startswith(_INVOKER)
            for caller in self.functions[invoker].callees & self.functions.keys()
            for statement in self.functions[caller].statements
            if (callee := statement.callee) in self.symbols
            and self.symbols[callee].section == "*UND*"
            and not callee.startswith(("__", "mem"))  # by which the compiler copies or checks an argument
        }

    @property
    def variables(self) -> set[str]:
        """Those that can be written."""
        return {name for name, each in self.symbols.items() if each.kind == "O" and each.section.startswith(_WRITABLE)}

    def offered_to_cube_sides(self) -> list[str]:
        return [symbol.alias(symbol.name + TWIN_SUFFIX, "weak") for symbol in self.exported_device_functions]

    def bound_to_own_code(self) -> list[str]:
        """On a device two sources may each have a class of one name, of which the host's linker would keep one.

        Each inline function, template and constant of theirs becomes local. A weak twin stays, for sources that only
        declare it.
        """
        return [
            option
            for symbol in self.symbols.values()
            if symbol.weak == "w" and symbol.kind in "FO" and symbol.section.startswith(_MERGEABLE_SECTIONS)
            for option in (f"--localize-symbol={symbol.name}", symbol.alias(symbol.name, "weak"))
        ]

    def foreign_callees(self, roots: Iterable[str], runtime: Path) -> list[str]:
        """The device functions of other sources."""
        called = {each.callee for key in reached_from(roots, self.functions) for each in self.functions[key].statements}
        undefined = (name for name, symbol in self.symbols.items() if symbol.section == "*UND*" and name in called)
        named = (name for name in undefined if name.startswith("_Z") and not STANDARD.match(name))
        ours = _exports_of(runtime)
        return [name for name in named if name not in ours]

    def copy(self, options: Iterable[str], output: Path) -> None:
        listed = self.path.with_suffix(".options")
        listed.write_text("\n".join(["--remove-section=.group", *options]), errors="surrogateescape")
        self._run(find_tool("objcopy"), f"@{listed}", self.path, output)


def _exports_of(runtime: Path) -> set[str]:
    """Asked each time, since another source may have had the cube unit's library built meanwhile."""
    libraries = runtime.glob("lib*.so")
    return set(run_tool([find_tool("nm"), "--dynamic", "--defined-only", *libraries]).output.split())


def join_sides(vector: Object, cube: Object, sides: Sides, runtime: Path, output: Path, run: Run) -> None:
    """`runtime` is the folder of the simulator's libraries."""
    from opsmath.generate.render import render  # Jinja2 is slow to import

    invokers = [name for name in vector.functions if name.startswith(_INVOKER)]
    types = {name: sides.type_of(name).default for name in vector.kernels}
    records = [{"name": name, "cores": cores} for name, cores in types.items() if cores.cubes]
    for name in invokers:
        called = reached_from([name], vector.functions)
        if kernel := next((each for each in called if each in types), None):
            records += [{"name": name, "cores": types[kernel]}] if types[kernel].cubes else []
    elsewhere = vector.launched_elsewhere
    records += [{"name": invoker, "like": kernel} for invoker, kernel in elsewhere.items()]
    names = [str(record["name"]) for record in records]
    for name in names:
        if name not in cube.symbols or cube.symbols[name].section == "*UND*":
            raise BuildError(f"{vector.functions[name].name} starts cube cores, but is not compiled for them")
    for_own_kernels = set(reached_from(cube.kernels, cube.functions))
    offered = [key_of(symbol.name) for symbol in cube.exported_device_functions if symbol.weak != "w"]
    starts = [*names, *(key for key in offered if key not in for_own_kernels)]
    require_no_host_variables(cube.functions, starts, cube.variables)

    def aliases(side: Object, prefix: str) -> list[str]:
        return [side.symbols[name].alias(f"opsim.{prefix}{at}", "global") for at, name in enumerate(names)]

    roots = [*names, *(key_of(symbol.name) for symbol in cube.exported_device_functions)]
    private = [f"--localize-symbol={name}" for name, symbol in cube.symbols.items() if symbol.is_exported]
    foreign = {*cube.foreign_callees(roots, runtime), *elsewhere.values()}
    private += (f"--redefine-sym={name}={name}{TWIN_SUFFIX}" for name in sorted(foreign))
    parts = [side.path.with_suffix(".part") for side in (vector, cube)]
    vector.copy([*vector.bound_to_own_code(), *aliases(vector, "vector")], parts[0])
    cube.copy([*private, *_INITIALISERS, *cube.offered_to_cube_sides(), *aliases(cube, "cube")], parts[1])
    table, joined = (vector.path.with_name(name) for name in ("twins.cpp", "joined.o"))
    table.write_text(render("run/twins.cpp.j2", records=records))
    run(find_compiler().path, "-fPIC", "-r", "-nostdlib", *parts, *([table] if records else []), "-o", joined)
    run(find_tool("objcopy"), "--wildcard", "--localize-symbol=opsim.*", joined, output)
