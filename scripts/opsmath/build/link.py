"""Linking the host code of several operators into a package's three libraries."""

import platform
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from opsmath.build.diagnose import explain
from opsmath.build.operator import Compiled
from opsmath.build.project import Manifest
from opsmath.build.result import BuildError, Failure
from opsmath.errors import OpsmathError
from opsmath.files import write_if_changed
from opsmath.simulator import Simulator
from opsmath.staleness import remembered
from opsmath.tools import find_compiler, find_tool, run_tool

_HOST = f"lib/linux/{platform.machine()}"

# Instances of the standard library's templates are many, and alike in all operators.
_STANDARD = re.compile(r"_Z+N?K?(S[a-z]|9__gnu_cxx)|DW\.ref")


@dataclass(frozen=True)
class Library:
    path: str  # below vendors/V
    objects: Callable[[Manifest], Sequence[str]]


API = Library("op_api/lib/libcust_opapi.so", lambda manifest: manifest.api_objects)
LIBRARIES = (
    API,
    Library(f"op_impl/ai_core/tbe/op_tiling/{_HOST}/libcust_opmaster_rt2.0.so", lambda manifest: manifest.host_objects),
    Library(f"op_proto/{_HOST}/libcust_opsproto_rt2.0.so", lambda manifest: manifest.graph_objects),
)


def _definitions(compiled: Compiled) -> dict[tuple[str, str], str | None]:
    """By library and symbol: the size of an inline definition, of which the linker keeps any one, or else None."""

    def read() -> tuple[dict[tuple[str, str], str | None], list[str]]:
        found = {}
        files: list[str] = []
        for library in LIBRARIES:
            if objects := library.objects(compiled.manifest):
                files += objects
                listing = run_tool([find_tool("nm"), "--defined-only", "--extern-only", "-P", *objects]).output
                for name, kind, size in re.findall(r"^(\S+) ([A-Z]) \w+ (\w+)$", listing, re.MULTILINE):
                    if not _STANDARD.match(name):
                        found[library.path, name] = size if kind in "VW" else None
        return found, files

    return remembered(compiled.work / "symbols.memo", compiled.manifest, read)


def find_clashes(operators: Sequence[Compiled]) -> list[Failure]:
    """The operators that cannot share a package with an earlier one."""
    failures = []
    types: dict[str, str] = {}
    owners: dict[tuple[str, str], tuple[str, str | None]] = {}
    for compiled in operators if len(operators) > 1 else ():
        name, definitions = compiled.folder.name, _definitions(compiled)
        shared = [key for key, size in definitions.items() if key in owners and (not size or size != owners[key][1])]
        if (owner := types.get(compiled.operator.type)) is not None:
            message = f"{owner} and {name} both define the operator {compiled.operator.type}; package them apart"
            failures.append(Failure(compiled.folder, message))
        elif shared:
            symbols = run_tool([find_tool("c++filt"), *(symbol for _, symbol in shared)]).output.splitlines()
            message = (
                f"{owners[shared[0]][0]} and {name} both define {symbols[0]}; "
                "make it static, or move it to a namespace of the operator's own"
            )
            details = "".join(f"also in {owners[key][0]}: {text}\n" for key, text in zip(shared, symbols, strict=True))
            failures.append(Failure(compiled.folder, message, details))
        else:
            types[compiled.operator.type] = name
            owners = {key: (name, size) for key, size in definitions.items()} | owners
    return failures


class Linker:
    def __init__(self, folder: Path, simulator: Simulator, verbose: bool) -> None:
        self.folder = folder
        self.simulator = simulator
        self.verbose = verbose

    def output(self, library: Library) -> Path:
        return self.folder / posixpath.basename(library.path)

    def _link(self, library: Library, operators: Sequence[Compiled]) -> None:
        output, lib64 = self.output(library), self.simulator.lib
        inputs = [path for compiled in operators for path in library.objects(compiled.manifest)]
        borrowed = [str(path) for compiled in operators for path in compiled.borrowed if library is API]
        exports = self.folder / f"{output.name}.exports"
        write_if_changed(exports, "{ global: acl*; local: *; };\n")
        runtime = posixpath.relpath("simulator/lib64", posixpath.dirname(library.path))
        command = [
            find_compiler().path,
            "-shared",
            *([str(self.simulator.precompiled / "add_package.o")] if library is API else []),
            *inputs,
            "-Wl,--as-needed",
            *sorted(map(str, lib64.glob("lib*.so"))),
            *("-Wl,--start-group", *borrowed, "-Wl,--end-group"),  # last, so they give only what is still missing
            f"-Wl,--no-undefined,-Bsymbolic,-rpath,$ORIGIN/{runtime}",
            f"-Wl,-soname,{output.name}",
            *("-Xlinker", f"--version-script={exports}", "-o", str(output)),
        ]

        def link_now() -> tuple[None, list[str]]:
            if not (run := run_tool(command, self.verbose)).succeeded:
                raise BuildError(f"{output.name} did not link", run.output)
            return None, [word for word in command if word.endswith((".o", ".a", ".so"))]

        remembered(self.folder / f"{output.name}.memo", (command, find_compiler()), link_now)

    def _blame(self, output: str, operators: Sequence[Compiled]) -> Iterator[Failure]:
        """The linker names an object, and then lists its faults."""
        parts = re.split(r"(?m)^(?=.*\.o[:)])", output)
        for compiled in operators:
            if own := "".join(part for part in parts if f"{compiled.work}/" in part.partition("\n")[0]):
                yield Failure(compiled.folder, str(explain(own, self.simulator.home)), own)

    def link(self, operators: Sequence[Compiled]) -> list[Failure]:
        """Link all three libraries, or name the operators that keep one from linking."""
        try:
            for library in LIBRARIES:
                self._link(library, operators)
        except BuildError as error:
            if failures := list(self._blame(error.details, operators)):
                return failures
            raise OpsmathError(f"{error}:\n{error.details}") from None
        return []
