"""Compiling the sources of the repository's common/ and of other operators that an operator needs.

Upstream links a whole repository into each library. Here a source is taken only if it defines a symbol that is still
missing, or is written for this operator. Its text says whether it may; its object says whether it does.
"""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from opsmath.base.staleness import source_files
from opsmath.build.isolate import demangled, read_symbols, runtime_symbols
from opsmath.build.objects import Kind, ObjectMaker
from opsmath.build.project import Project
from opsmath.build.result import BuildError
from opsmath.operator.names import folded
from opsmath.operator.repository import API_FOLDERS

_HOST_SOURCES = ("op_host/*_tiling*.cpp", "op_host/op_tiling/**/*.cpp", "op_host/*_infershape*.cpp")
_DEFINES_AN_OPERATOR = "_ZN5opsim8AddOpDefERKN3ops5OpDefE"
_NEVER_LENT = {"stub", "framework", "graph_fusion", "examples"}  # stand-ins for the toolkit, plugins and programs


@dataclass(frozen=True)
class Loan:
    """The objects that complete an operator's own."""

    whole: tuple[str, ...] = ()  # linked as its own are
    archives: tuple[str, ...] = ()  # serve what neither a dependency nor the simulator has
    sources: tuple[Path, ...] = ()  # of both
    exports: tuple[str, ...] = ()  # the aclnn functions among them that the package offers


def _mentions(source: Path, word: str) -> bool:
    return re.search(rb"\b%b\b" % re.escape(word.encode()), source.read_bytes(), re.IGNORECASE) is not None


def _identifier(name: str) -> str:
    """Of "vtable for ns::Thing<int>" or "ns::Call[abi:cxx11]"."""
    word: str = re.findall(r"\w+", re.sub(r"<.*>|\[.*\]", "", name))[-1]
    return word


class Lender:
    """The project must be configured."""

    def __init__(self, project: Project) -> None:
        self._project, self._manifest = project, project.manifest()
        self._folder, self._neighbours = project.folder.path, project.neighbours
        self._maker = ObjectMaker(project, self._manifest)
        self._errors: dict[Path, BuildError] = {}

    def host(self) -> Loan:
        """For tiling and infershape. What is written for another architecture counts only if it compiles here."""
        name = folded(self._project.folder.name)
        for_this = [
            source
            for folder in self._related
            for pattern in _HOST_SOURCES
            for source in sorted(folder.glob(pattern))
            if _mentions(source, name)
        ]
        taken = self._compiled("host", [*for_this, *map(Path, self._manifest.optional_tiling)])
        for source in for_this:
            self._warn_of(source)
        taken, missing = self._complete("host", self._manifest.host_objects, taken)
        folders = [self._folder, *self._related, *(header.parent for header in self._project.included.headers)]
        elsewhere = {
            symbol: f"{text} is written for another architecture"
            for symbol, text in missing.items()
            if any(_mentions(source, _identifier(text)) for source in self._for_other_architectures(folders, taken))
        }
        self._explain(missing.keys() - elsewhere.keys(), missing)
        return Loan((*taken.values(), *self._maker.refusals("host", elsewhere)), sources=tuple(taken))

    def api(self, entries: Sequence[Path], op_type: str) -> Loan:
        """For aclnn functions. `entries` are other operators' sources that callers reach this one through."""
        launching = []
        if not any(_mentions(Path(source), op_type) for source in self._manifest.api_sources):
            folders = [*(entry.parent for entry in entries), *self._api_folders_of(self._related)]
            sources = (source for folder in dict.fromkeys(folders) for source in sorted(folder.glob("*.cpp")))
            launching = [source for source in sources if not _is_entry(source) and _mentions(source, op_type)]
        given = self._compiled("api", [*launching, *entries])
        for source in (*launching, *entries):
            self._warn_of(source)
        taken, missing = self._complete("api", self._manifest.api_objects, given)
        self._explain(missing, missing)
        # A built-in of the simulator must not answer for the L0 function that launches this operator.
        whole = tuple(made for source, made in taken.items() if source in launching)
        archives = tuple(self._maker.archive(made) for made in taken.values() if made not in whole)
        exports = (name for entry in entries if entry in taken for name in self._maker.symbols(taken[entry]).exports)
        return Loan(whole, archives, tuple(taken), tuple(sorted(exports)))

    def entries(self, own_headers: Iterable[str]) -> dict[Path, Path]:
        """The source behind each aclnn header of another operator that the examples include."""
        examples = map(Path, source_files(self._folder / "examples") if not self._project.folder.shipped else ())
        names = {Path(name).name for example in examples for name in self._neighbours.names_in(example)}
        found = {}
        for name in sorted(names - set(own_headers)):
            if _is_entry(Path(name)) and not any(self._project.simulator.include.glob(f"**/{name}")):
                places = [*self._api_folders_of(self._related), *self._neighbours.api_folders]
                headers = (place / name for place in places if (place / name).with_suffix(".cpp").is_file())
                if header := next(filter(Path.is_file, headers), None):
                    found[header] = header.with_suffix(".cpp")
        return found

    def inference(self, api_sources: Iterable[Path]) -> dict[str, Path]:
        """For each borrowed L0 function that infers a shape, a library with its operator's OpDef and infershape."""
        libraries = {}
        for source in api_sources:
            operator = next((parent for parent in source.parents[:3] if (parent / "op_host").is_dir()), None)
            if operator and _mentions(source, "INFER_SHAPE"):
                host, name = operator / "op_host", folded(operator.name)
                definitions, shapes = sorted(host.glob("*_def.cpp")), sorted(host.glob("*_infershape*.cpp"))
                if definitions and shapes and f"{name}.so" not in libraries:
                    try:
                        made = {each: self._maker.compile("host", each) for each in definitions + shapes}
                        objects = self._complete("host", (), made)[0].values()
                        libraries[f"{name}.so"] = self._maker.module(f"inference_{name}", objects, complete=True)
                    except BuildError as error:
                        self._warn(f"the infershape of {operator.name}", error)
        return libraries

    @cached_property
    def _related(self) -> list[Path]:
        """The folders in DEPENDENCIES, and the common/ of the operator's category."""
        named = (self._neighbours.repository.namesakes(name)[:1] for name in self._manifest.dependencies)
        folders = [*(folder for found in named for folder in found), self._folder.parent / "common"]
        return [folder for folder in folders if folder != self._folder and folder.is_dir()]

    @cached_property
    def _has_later_tiling(self) -> bool:
        return any(self._for_other_architectures([self._folder / "op_host"], ()))

    @staticmethod
    def _api_folders_of(operators: Iterable[Path]) -> list[Path]:
        return [folder / part for folder in operators for part in API_FOLDERS]

    def _for_other_architectures(self, folders: Iterable[Path], taken: Iterable[Path]) -> Iterator[Path]:
        sources = map(Path, source_files(*dict.fromkeys(folders)))
        return (path for path in sources if self._is_for_later_chips(path) and path not in taken)

    def _is_for_later_chips(self, source: Path) -> bool:
        (pattern,) = self._manifest.later_chips
        return source.suffix == ".cpp" and re.search(pattern, f"{source.parent.name}/{source.name}") is not None

    def _compiled(self, kind: Kind, sources: Iterable[Path]) -> dict[Path, str]:
        """Those that compile, and do not bring an OpDef along."""
        made = {}
        for source in sources:
            try:
                if source not in self._errors:
                    made[source] = self._maker.compile(kind, source)
            except BuildError as error:
                self._errors[source] = error
        return {
            source: one for source, one in made.items() if _DEFINES_AN_OPERATOR not in self._maker.symbols(one).needed
        }

    def _complete(
        self, kind: Kind, own: Sequence[str], given: dict[Path, str]
    ) -> tuple[dict[Path, str], dict[str, str]]:
        """`given` with the sources that define what is missing; and the names of the symbols that none defines."""
        taken: dict[Path, str] = dict(given)
        lacking: dict[str, str] = {}
        if not (taken or self._related or self._project.included.headers or self._has_later_tiling):
            return taken, lacking
        symbols = [read_symbols(own, self._project.work / f"{kind}.symbols.memo")] if own else []
        symbols += map(self._maker.symbols, taken.values())
        runtime = runtime_symbols(self._project.simulator)

        def is_defined(symbol: str) -> bool:
            return symbol in runtime or any(symbol in each.defined for each in symbols)

        # Other names with an underscore are the compiler's and the linker's.
        while missing := sorted(
            {
                symbol
                for each in symbols
                for symbol in each.needed
                if not (is_defined(symbol) or symbol in lacking or re.match("_[^Z]", symbol))
            }
        ):
            candidates = self._candidates(kind, taken)
            for symbol, name in zip(missing, demangled(missing, "-p"), strict=True):
                likely = (source for source in candidates if _mentions(source, _identifier(name)))
                while not is_defined(symbol) and (source := next(likely, None)):
                    made = self._compiled(kind, [source]).get(source)
                    if made and symbol in (found := self._maker.symbols(made)).defined:
                        taken[source] = made
                        symbols.append(found)
                if not is_defined(symbol):
                    lacking[symbol] = name
        return taken, lacking

    def _candidates(self, kind: Kind, taken: Iterable[Path]) -> list[Path]:
        """The likeliest first: a source that is named after one of the headers, then any near one."""
        root = self._neighbours.repository.root
        headers = dict.fromkeys([*self._project.included.headers, *self._neighbours.included_by(taken).headers])
        shared = [Path(path) for path in source_files(root / "common")]
        named = [header.with_suffix(".cpp") for header in headers]
        stems = {header.stem for header in headers}
        named += [source for source in shared if source.stem in stems]
        if kind == "api":  # a repository declares its own L0 functions among the toolkit's, too
            toolkits = [header.stem for header in headers if header.is_relative_to(root / "common")]
            named += [folder / f"{stem}.cpp" for stem in toolkits for folder in self._neighbours.api_folders]
        folders = [*(header.parent for header in headers), *(source.parent for source in taken)]
        near = [source for folder in dict.fromkeys(folders) for source in sorted(folder.glob("*.cpp"))]
        near += [*shared, *map(Path, source_files(*self._related))]
        near = [path for path in near if not _is_entry(path) and (kind == "host") != ("op_api" in path.parts[-3:])]
        return [
            source
            for source in dict.fromkeys([*named, *near, *(shared if kind == "api" else ())])
            if source.suffix == ".cpp"
            and source.is_relative_to(root)
            and not source.is_relative_to(self._folder)
            and not {*_NEVER_LENT, "op_kernel"} & set(source.relative_to(root).parts)
            and not source.name.endswith("_def.cpp")
            and not (self._is_for_later_chips(source) and source.parent.name != "op_host" and kind == "host")
            and str(source) not in self._manifest.api_sources
            and source.is_file()
        ]

    def _explain(self, symbols: Iterable[str], names: dict[str, str]) -> None:
        """The link will name these symbols, but not why the source that may define them is absent."""
        words = {_identifier(names[symbol]) for symbol in symbols}
        for source in list(self._errors):
            if any(_mentions(source, word) for word in words):
                self._warn_of(source)

    def _warn_of(self, source: Path) -> None:
        if source in self._errors:
            self._warn(str(source.relative_to(self._neighbours.repository.root)), self._errors[source])

    def _warn(self, what: str, error: BuildError) -> None:
        sys.stderr.write(f"warning: {self._project.folder.name}: {what} is left out: {error}\n")


def _is_entry(source: Path) -> bool:
    return source.name.startswith(("aclnn_", "acl_"))
