"""The syntax tree of an operator's sources, as plain records with byte positions."""

import ctypes
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clang import cindex

from opsmath.base.errors import OpsmathError
from opsmath.base.tools import find_compiler, run_tool

_KEEP_GOING = 0x200  # of CXTranslationUnit_Flags
_INTEGERS = {"SHORT", "USHORT", "INT", "UINT", "LONG", "ULONG", "LONGLONG", "ULONGLONG"}  # of cindex.TypeKind


@dataclass(frozen=True)
class Node:
    """What a macro's own text expands to spans the whole use of the macro. Its arguments keep their places."""

    kind: str  # of cindex.CursorKind
    name: str
    start: int
    end: int
    is_integer: bool
    children: tuple["Node", ...]


def declarations(unit: Path, flags: Sequence[str], files: Collection[Path]) -> dict[Path, list[Node]]:
    """The outermost declarations in those of `files` that the translation unit reads."""
    builtins = run_tool([find_compiler().path, "-print-file-name=include"]).output.strip()
    index = cindex.Index.create()
    cindex.conf.lib.clang_toggleCrashRecovery(0)
    tree = index.parse(unit, ["-std=c++17", "-w", "-ferror-limit=0", f"-idirafter{builtins}", *flags], [], _KEEP_GOING)
    # Clang leaves what it cannot parse out of the tree, and mutants would silently be missing.
    for diagnostic in tree.diagnostics:
        if diagnostic.severity >= diagnostic.Error and _file(diagnostic.location) in files:
            raise OpsmathError(f"libclang cannot parse what is to be mutated: {diagnostic.format()}")
    found: dict[Path, list[Node]] = defaultdict(list)
    for cursor in tree.cursor.get_children():
        if (path := _file(cursor.location)) and path in files:
            found[path] += _nodes(cursor)
    return found


def _file(location: Any) -> Path | None:
    return location.file and Path(location.file.name).resolve()


def _nodes(cursor: Any) -> Iterator[Node]:
    if cursor.extent.start.file is None:  # a default argument
        return
    children = tuple(node for child in cursor.get_children() for node in _nodes(child))
    start, end = _offset(cursor.extent.start), _offset(cursor.extent.end)
    is_integer = cursor.type.get_canonical().kind.name in _INTEGERS
    yield Node(cursor.kind.name, cursor.spelling, start, end, is_integer, children)


def _offset(location: Any) -> int:
    """cindex's own offset puts the arguments of a macro at the macro's name."""
    offset = ctypes.c_uint()
    cindex.conf.lib.clang_getFileLocation(location, None, None, None, ctypes.byref(offset))
    return offset.value
