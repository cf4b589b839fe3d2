"""Whether changed files can matter to an operator in whose folder they do not lie."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from opsmath.base.staleness import SOURCE_SUFFIXES
from opsmath.build.reads import Reads
from opsmath.operator.lookup import OperatorFolder, is_searched

NOT_OURS = {"tests", "site-packages"}  # may hold operators, but none to merge
_DOCUMENTS = (".md", ".rst", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg")


def keys(paths: Iterable[Path]) -> set[str]:
    """Lists that were written on Windows may differ in letter case."""
    return {str(path).casefold() for path in paths}


def with_parents(paths: Iterable[Path]) -> set[Path]:
    listed = set(paths)
    return listed | {parent for folder in {path.parent for path in listed} for parent in (folder, *folder.parents)}


class Changes:
    def __init__(self, paths: Iterable[Path], operators: Sequence[OperatorFolder], home: Path) -> None:
        self.paths = [path for path in paths if path.suffix.lower() not in _DOCUMENTS]
        self._keys = keys(self.paths) | keys(Path(os.path.realpath(path)) for path in self.paths)
        self._deleted_names = {path.name.casefold() for path in self.paths if not os.path.lexists(path)}
        self._names = {path.name.casefold() for path in self.paths}
        folders = keys(folder.path for folder in operators)
        self._shared = [
            path
            for path in self.paths
            if (os.path.lexists(path) or path.name.endswith((*SOURCE_SUFFIXES, ".py")))
            and not folders & keys([path, *path.parents])
            and not {"op_host", "op_kernel"} & set(path.parts)
            and all(is_searched(part) and part not in NOT_OURS for part in _parts_below(path, home))
        ]
        # A reference may import from tests/ too.
        self._modules = [path for path in self.paths if path.suffix == ".py" and not folders & keys(path.parents)]
        self._python_owners = {
            folder.name
            for path in self.paths
            if path.suffix == ".py"
            for folder in operators
            if path.is_relative_to(folder.path)
        }

    def reach(self, files: Iterable[Path]) -> bool:
        """A changed folder or link holds all below it, and a deleted header may have hidden a namesake."""
        found = [path for path in files if path.is_absolute()]
        missing = {path.name.casefold() for path in files if not path.is_absolute()}
        if missing & self._names or {path.name.casefold() for path in found} & self._deleted_names:
            return True
        return bool(self._keys & keys(with_parents(found)))

    def are_used_by(self, folder: OperatorFolder, reads: Reads) -> bool:
        styles = {parent / ".clang-format" for parent in folder.path.parents}
        return self.reach(reads.code | reads.examples) or bool(self._keys & keys(styles))

    def may_be_used_by(self, folder: OperatorFolder, reads: Reads) -> bool:
        """Where what was read does not tell."""
        sources = [path for path in self._shared if path.name.endswith(SOURCE_SUFFIXES)]
        if reads.known_from is None or (reads.known_from == "sources" and self._shared):
            return True
        if not all(map(os.path.lexists, sources)):  # a pattern in CMake or __has_include may have found it
            return True
        # What a reference imports or opens is known only once it runs.
        python = [path.read_bytes() for path in folder.path.rglob("*.py") if path.is_file()]
        if any(path.suffix == ".py" for path in self._shared) or (
            python and (self._modules or len(sources) < len(self._shared))
        ):
            return True
        return any(os.fsencode(name) in text for name in self._python_owners for text in python)


def _parts_below(path: Path, home: Path) -> tuple[str, ...]:
    return path.relative_to(home).parts if path.is_relative_to(home) else ()
