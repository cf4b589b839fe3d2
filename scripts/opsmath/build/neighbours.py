"""What an operator takes from the other operators of its repository."""

import glob
import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from opsmath.base.cpp import includes, tokens
from opsmath.base.staleness import remembered
from opsmath.operator.lookup import OperatorFolder
from opsmath.operator.names import folded

_FLATTENED = re.compile(r"(?:\.\./)+(\w+)/")


class Mentions:
    """What sources include and name, under whatever #if: the macros differ from one dtype row and key to the next."""

    def __init__(self, memos: Path) -> None:
        self._memos = memos

    def includes(self, source: Path) -> list[str]:
        return self._of(source)[0]

    def infers_shape(self, source: Path) -> bool:
        return self._of(source)[1]

    def _of(self, source: Path) -> tuple[list[str], bool]:
        def read() -> tuple[tuple[list[str], bool], list[Path]]:
            content = source.read_bytes()
            lexed = tokens(content)
            quoted = [include.name for include in includes(content, lexed) if include.quoted]
            return (quoted, any(token.text == b"INFER_SHAPE" for token in lexed)), [source]

        return remembered(self._memos / hashlib.sha256(bytes(source)).hexdigest(), source, read)


def _code_in(part: str, folder: OperatorFolder, sources: Iterable[str]) -> Iterator[Path]:
    for path in map(Path, sources):
        inside = path.is_relative_to(folder.path) and part in path.relative_to(folder.path).parts
        if inside and path.suffix in (".h", ".cpp") and path.is_file():
            yield path


def included_kernels(folder: OperatorFolder, sources: Iterable[str], mentions: Mentions) -> dict[str, Path]:
    """The op_kernel folders behind includes such as "../abs/abs.h": the toolkit lays them side by side, by name."""
    found: dict[str, Path] = {}
    waiting = list(_code_in("op_kernel", folder, sources))
    for source in waiting:
        for include in mentions.includes(source) if b"../" in source.read_bytes() else ():
            named = _FLATTENED.match(include)
            if named and named[1] not in found and not (source.parent / include).is_file():
                pattern = f"{glob.escape(named[1])}/op_kernel"
                places = [*folder.path.parent.glob(pattern), *sorted(folder.repository.glob(f"*/{pattern}"))]
                if places:
                    found[named[1]] = places[0]
                    waiting += places[0].rglob("*.h")
    return found


def borrowed_api(folder: OperatorFolder, sources: Iterable[str], built_in: Path, mentions: Mentions) -> list[Path]:
    """The sources of the L0 functions that its op_api includes from other folders, unless `built_in` has the header."""
    found: list[Path] = []
    waiting = list(_code_in("op_api", folder, sources))
    for source in waiting:
        for include in mentions.includes(source):
            for header in (path.resolve() for path in (source.parent / include, folder.repository / include)):
                if header in waiting or "op_api" not in header.parts or not header.is_file():
                    continue
                if not header.is_relative_to(folder.repository) or header.name.startswith("aclnn_"):
                    continue
                if not (built_in / header.relative_to(folder.repository)).exists():
                    beside = [path for path in [header.with_suffix(".cpp")] if path.is_file()]
                    waiting += [header, *beside]
                    found += beside
    return found


def borrowed_inference(api_sources: Iterable[Path], mentions: Mentions) -> dict[str, list[Path]]:
    """The definition and infershape behind each L0 function that infers a shape, by the type in lower case."""
    found = {}
    for source in api_sources:
        operator = next((parent for parent in source.parents[:3] if (parent / "op_host").is_dir()), None)
        if operator and mentions.infers_shape(source):
            host = operator / "op_host"
            if (definitions := sorted(host.glob("*_def.cpp"))) and (shapes := sorted(host.glob("*_infershape*.cpp"))):
                found[folded(operator.name)] = definitions + shapes
    return found
