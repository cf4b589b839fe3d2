"""Parsing kernel code with libclang, and naming what it declares."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from clang.cindex import Cursor, CursorKind, Diagnostic, Index, TranslationUnit

from opsmath.base.errors import OpsmathError
from opsmath.base.tools import find_compiler, run_tool

CLASSES = (CursorKind.CLASS_DECL, CursorKind.STRUCT_DECL, CursorKind.CLASS_TEMPLATE)
PUBLIC_NAMES = {"opsim::mm::Methods": "Matmul"}


@dataclass(frozen=True)
class Api:
    """All overloads of a name in one header. The ReduceSum of another family is another API."""

    header: Path
    name: str


class Parser:
    """`headers` holds kernel_operator.h and the APIs; `other_includes` hold what those need, and are searched first."""

    def __init__(self, headers: Path, *other_includes: Path) -> None:
        self._headers = headers
        self._includes = [*other_includes, headers, *_system_includes()]

    def parse(self, source: Path | str, *flags: str) -> Cursor:
        """The syntax tree of a file, or of source text."""
        path, unsaved = ("kernels.cpp", [("kernels.cpp", source)]) if isinstance(source, str) else (source, [])
        # Our headers count as the system's too, which tells them from the kernel's own files.
        includes = [f"-isystem{folder}" for folder in self._includes]
        arguments = ["-std=c++17", "-w", "-Wno-narrowing", "-nostdinc", *includes, *flags]
        unit = Index.create().parse(path, arguments, unsaved, TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
        if errors := [str(message) for message in unit.diagnostics if message.severity >= Diagnostic.Error]:
            raise OpsmathError("\n".join([f"libclang cannot parse {path}:", *errors]))
        return unit.cursor

    def header_of(self, cursor: Cursor) -> Path | None:
        file = cursor.location.file
        return _within(self._headers, file.name) if file else None

    def api_of(self, declaration: Cursor) -> Api | None:
        header = self.header_of(declaration.get_definition() or declaration)
        return Api(header, qualified_name(declaration).removeprefix("AscendC::")) if header else None


def qualified_name(declaration: Cursor) -> str:
    scope = declaration.semantic_parent
    is_nested = scope is not None and scope.kind in (CursorKind.NAMESPACE, *CLASSES)
    name = f"{qualified_name(scope)}::{declaration.spelling}" if is_nested else str(declaration.spelling)
    return PUBLIC_NAMES.get(name, name)


@cache
def _within(folder: Path, file: str) -> Path | None:
    path = Path(file).resolve()
    return path if path.is_relative_to(folder.resolve()) else None


@cache
def _system_includes() -> list[Path]:
    """The libclang wheel brings no headers, so it borrows those of g++."""
    output = run_tool([find_compiler().path, "-xc++", "-E", "-Wp,-v", "/dev/null"]).output
    return [Path(line.strip()) for line in output.splitlines() if line.startswith(" /")]
