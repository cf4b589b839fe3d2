"""What an operator takes from the other operators of its repository."""

import glob
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from opsmath.describe import folded
from opsmath.lookup import OperatorFolder

_INCLUDE = re.compile(rb'^\s*#\s*include\s*"([^"\n]+)"', re.MULTILINE)
_FLATTENED = re.compile(r"(?:\.\./)+(\w+)/")


def _includes(source: Path) -> list[str]:
    return [name.decode(errors="replace") for name in _INCLUDE.findall(source.read_bytes())]


def _code_in(part: str, folder: OperatorFolder, sources: Iterable[str]) -> Iterator[Path]:
    for path in map(Path, sources):
        inside = path.is_relative_to(folder.path) and part in path.relative_to(folder.path).parts
        if inside and path.suffix in (".h", ".cpp") and path.is_file():
            yield path


def included_kernels(folder: OperatorFolder, sources: Iterable[str]) -> dict[str, Path]:
    """The op_kernel folders behind includes such as "../abs/abs.h": the toolkit lays them side by side, by name."""
    found: dict[str, Path] = {}
    waiting = list(_code_in("op_kernel", folder, sources))
    for source in waiting:
        for include in _includes(source):
            named = _FLATTENED.match(include)
            if named and named[1] not in found and not (source.parent / include).is_file():
                pattern = f"{glob.escape(named[1])}/op_kernel"
                places = [*folder.path.parent.glob(pattern), *sorted(folder.repository.glob(f"*/{pattern}"))]
                if places:
                    found[named[1]] = places[0]
                    waiting += places[0].rglob("*.h")
    return found


def borrowed_api(folder: OperatorFolder, sources: Iterable[str], built_in: Path) -> list[Path]:
    """The sources of the L0 functions that its op_api includes from other folders, unless `built_in` has the header."""
    found: list[Path] = []
    waiting = list(_code_in("op_api", folder, sources))
    for source in waiting:
        for include in _includes(source):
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


def borrowed_inference(api_sources: Iterable[Path]) -> dict[str, list[Path]]:
    """The definition and infershape behind each L0 function that infers a shape, by the type in lower case."""
    found = {}
    for source in api_sources:
        operator = next((parent for parent in source.parents[:3] if (parent / "op_host").is_dir()), None)
        if operator and b"INFER_SHAPE" in source.read_bytes():
            host = operator / "op_host"
            if (definitions := sorted(host.glob("*_def.cpp"))) and (shapes := sorted(host.glob("*_infershape*.cpp"))):
                found[folded(operator.name)] = definitions + shapes
    return found
