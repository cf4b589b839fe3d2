"""The text of the files that a profile names."""

from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

from opsmath.base.files import users_text
from opsmath.base.paths import ROOT
from opsmath.base.staleness import CPP_SUFFIXES
from opsmath.operator.lookup import OperatorFolder

MAX_BYTES = 1 << 20


def read_sources(files: Iterable[str], folder: OperatorFolder) -> dict[str, list[str]]:
    """By line. A page may be passed on, so it gets only C++ of the operator's repository, whatever a #line says."""
    tops = (folder.path, folder.repository, ROOT / "common")
    sources = {}
    for file in dict.fromkeys(files):
        path = next((path.resolve() for path in _candidates(PurePath(file), folder) if path.is_file()), None)
        if path is None or path.suffix not in CPP_SUFFIXES or path.stat().st_size > MAX_BYTES:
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
