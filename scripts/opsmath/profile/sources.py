"""The text of the files that a profile names."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePath

from opsmath.base.files import users_text
from opsmath.base.paths import ROOT
from opsmath.base.staleness import CPP_SUFFIXES
from opsmath.operator.lookup import OperatorFolder

MAX_BYTES = 1 << 20
SourceReader = Callable[[Iterable[str]], dict[str, list[str]]]  # from the names of files to their lines


def read_sources(files: Iterable[str], folder: OperatorFolder) -> dict[str, list[str]]:
    places = {file: _candidates(PurePath(file), folder) for file in files}
    return _read(places, (folder.path, folder.repository, ROOT / "common"))


def read_programs_sources(files: Iterable[str], tops: Sequence[Path]) -> dict[str, list[str]]:
    return _read({file: [Path(file)] for file in files}, tops)


def _read(places: Mapping[str, Iterable[Path]], tops: Sequence[Path]) -> dict[str, list[str]]:
    """A page may be passed on, so it gets only C++ from below `tops`, whatever a #line says."""
    sources = {}
    for file, candidates in places.items():
        path = next((path.resolve() for path in candidates if path.is_file()), None)
        if path is None or path.suffix not in (*CPP_SUFFIXES, ".asc") or path.stat().st_size > MAX_BYTES:
            continue
        if any(map(path.is_relative_to, tops)):
            sources[file] = users_text(path.read_bytes()).removesuffix("\n").split("\n")
    return sources


def _candidates(file: PurePath, folder: OperatorFolder) -> Iterator[Path]:
    """Undoes the mapping of paths in cmake/sim.cmake."""
    if file.parts[:1] == ("common",) and not folder.exported:
        yield ROOT / file
    if folder.name in file.parts[:3]:
        yield folder.path.joinpath(*file.parts[file.parts.index(folder.name) + 1 :])
    yield folder.repository / file
