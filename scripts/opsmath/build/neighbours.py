"""The headers that an operator takes from the rest of its repository."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from opsmath.base.cpp import includes, tokens
from opsmath.base.staleness import remembered
from opsmath.build.simulator import Simulator
from opsmath.operator.lookup import OperatorFolder
from opsmath.operator.repository import API_FOLDERS, Repository

_FLATTENED = re.compile(r"(?:\.\./)+(\w+)/")


@dataclass(frozen=True)
class Included:
    """What some sources include, at any depth and under whatever #if."""

    headers: tuple[Path, ...] = ()  # outside the operator's folder
    places: tuple[Path, ...] = ()  # where their names start, beyond the places that are always searched
    kernels: tuple[Path, ...] = ()  # the folders behind names such as "../abs/abs.h"


def flattened_name(kernels: Path) -> str:
    """The toolkit lays all op_kernel folders side by side, each under the name of the folder above it."""
    return kernels.parent.name


class Neighbours:
    def __init__(self, folder: OperatorFolder, simulator: Simulator, memos: Path) -> None:
        self.repository = Repository(folder.path)
        self._folder, self._memos = folder, memos
        own = [folder.path / part for part in ("", "op_kernel", "op_host", *API_FOLDERS)]
        self.own_folders = list(filter(Path.is_dir, own))
        self._ours = [simulator.include, simulator.include / "aclnn", simulator.kernel_include]

    @cached_property
    def api_folders(self) -> list[Path]:
        return self.repository.parts(*API_FOLDERS)

    @cached_property
    def _further_places(self) -> list[Path]:
        """Upstream compiles all operators into one target, whose includes start at any of these."""
        return [*self.repository.categories, *self.repository.parts(*API_FOLDERS, "op_host")]

    def names_in(self, source: Path) -> list[str]:
        """From every branch of an #if, since the macros differ from one dtype row and key to the next."""

        def read() -> tuple[list[str], list[Path]]:
            before, word, after = source.read_bytes().rpartition(b"include")
            content = before + word + after.partition(b"\n")[0]  # lexing is slow, and includes stand at the top
            return [include.name for include in includes(content, tokens(content)) if include.quoted], [source]

        return remembered(self._memos / hashlib.sha256(bytes(source)).hexdigest(), source, read)

    def included_by(self, sources: Iterable[Path]) -> Included:
        files: list[Path] = list(sources)
        given = len(files)
        places: dict[Path, None] = {}
        kernels: dict[Path, None] = {}
        for source in files:
            for name in self.names_in(source):
                if place := _holding(name, [source.parent, *self.own_folders, *self.repository.include_roots]):
                    header = place / name
                elif flattened := _FLATTENED.match(name):
                    rest = name[flattened.end() :]
                    if not (place := _holding(rest, self._kernel_folders(flattened[1]))):
                        continue
                    header, kernels[place] = place / rest, None
                elif not _holding(name, self._ours) and (place := _holding(name, self._further_places)):
                    header, places[place] = place / name, None
                else:
                    continue
                if (header := header.resolve()) not in files:
                    files.append(header)
        foreign = (header for header in files[given:] if not header.is_relative_to(self._folder.path))
        return Included(tuple(foreign), tuple(places), tuple(kernels))

    def _kernel_folders(self, name: str) -> list[Path]:
        folders = [*self.repository.namesakes(name), self.repository.root / "common" / name]
        return [folder / "op_kernel" for folder in folders]


def _holding(name: str, places: Sequence[Path]) -> Path | None:
    return next((place for place in places if (place / name).is_file()), None)
