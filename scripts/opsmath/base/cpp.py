"""C++ text as libclang lexes and parses it, for the questions that g++ cannot be asked.

Tokens come from every branch of an #if. Positions are in bytes, so a source may be in GBK as well as in UTF-8.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from opsmath.base.paths import ROOT
from opsmath.base.tools import compilers_headers

_SKIP_BODIES, _KEEP_GOING, _SINGLE_FILE = 0x40, 0x200, 0x400  # of CXTranslationUnit_Flags
_PARENTHESES = {b"(": 1, b")": -1}
_ACLNN_TYPES = ("aclnn/acl_meta.h", "aclnn_util.h")


class Token(NamedTuple):
    kind: str  # PUNCTUATION, KEYWORD, IDENTIFIER, LITERAL or COMMENT
    text: bytes
    start: int
    end: int


@dataclass(frozen=True)
class Include:
    name: str
    quoted: bool
    start: int  # of the name with its quotes or angle brackets
    end: int


class KernelParameter(NamedTuple):
    name: str
    type: str  # as it can be spelled outside any namespace
    is_pointer: bool
    number: str  # the built-in type of a number or an enumeration; otherwise empty


def _parse(path: bytes, arguments: list[str], options: int, content: bytes | None = None) -> Any:
    from clang import cindex  # a large library, which a warm build never needs

    index = cindex.Index.create()
    cindex.conf.lib.clang_toggleCrashRecovery(0)  # its signal handlers would displace the simulator's
    unsaved = [] if content is None else [(path, content)]
    return index.parse(path, ["-std=c++17", "-w", *arguments], unsaved, options | _SKIP_BODIES | _KEEP_GOING)


def _alone(content: bytes, language: str = "c++") -> Any:
    return _parse(b"source.cpp", ["-x", language, "-nostdinc", "-nogpuinc", "-nogpulib"], _SINGLE_FILE, content)


def tokens(content: bytes, launches: bool = False) -> list[Token]:
    """With `launches`, <<< and >>> are tokens."""
    unit = _alone(content, "cuda" if launches else "c++")
    found = []
    for token in unit.get_tokens(extent=unit.get_extent("source.cpp", (0, len(content)))):
        extent = token.extent
        start, end = extent.start.offset, extent.end.offset
        found.append(Token(token.kind.name, content[start:end], start, end))
    return found


def includes(content: bytes, lexed: Iterable[Token]) -> Iterator[Include]:
    code = [token for token in lexed if token.kind != "COMMENT"]
    for sign, word, name in zip(code, code[1:], code[2:], strict=False):
        if (sign.text, word.text) == (b"#", b"include"):
            closing = {b'"': b'"', b"<": b">"}.get(name.text[:1])
            if closing and (last := content.find(closing, name.start + 1)) > 0:
                yield Include(os.fsdecode(content[name.start + 1 : last]), closing == b'"', name.start, last + 1)


def partner(texts: Sequence[bytes], at: int, step: int = 1, nesting: Mapping[bytes, int] = _PARENTHESES) -> int:
    """The bracket that matches the one `at`."""
    depth = nesting[texts[at]]
    while depth and 0 <= at + step < len(texts):
        at += step
        depth += nesting.get(texts[at], 0)
    return at


def edited(content: bytes, edits: Iterable[tuple[int, int, bytes]]) -> bytes:
    """Each edit is a start, an end, and what replaces the bytes between them."""
    result = bytearray(content)
    for start, end, replacement in sorted(edits, reverse=True):
        result[start:end] = replacement
    return bytes(result)


def outer_namespaces(content: bytes) -> set[str]:
    declarations = _alone(content).cursor.get_children()
    return {each.spelling for each in declarations if each.kind.name == "NAMESPACE" and not each.is_anonymous()}


def declared_kernels(source: Path, flags: Sequence[str]) -> dict[str, list[KernelParameter]]:
    """By their names with scopes. `flags` must make __global__ an annotation."""
    unit = _parse(os.fsencode(source), ["-x", "c++", *flags, f"-idirafter{compilers_headers()}"], 0)
    kernels = {}

    def search(scope: Any, prefix: str) -> None:
        for each in scope.get_children():
            if each.location.is_in_system_header:
                continue
            kind = each.kind.name
            if kind in ("NAMESPACE", "LINKAGE_SPEC", "UNEXPOSED_DECL"):
                search(each, f"{prefix}{each.spelling}::" if each.spelling else prefix)
            elif kind == "FUNCTION_DECL" and any(part.kind.name == "ANNOTATE_ATTR" for part in each.get_children()):
                kernels[prefix + each.spelling] = [_kernel_parameter(*pair) for pair in enumerate(each.get_arguments())]

    search(unit.cursor, "")
    return kernels


def _kernel_parameter(position: int, parameter: Any) -> KernelParameter:
    c_type = parameter.type.get_canonical()
    kind = c_type.kind.name
    number = c_type.get_declaration().enum_type.get_canonical() if kind == "ENUM" else c_type
    return KernelParameter(
        parameter.spelling or f"argument{position + 1}",
        c_type.spelling.replace("(anonymous namespace)::", ""),
        kind == "POINTER",
        "" if kind in ("POINTER", "RECORD") else number.spelling,
    )


def aclnn_prototypes(header: Path) -> dict[str, list[tuple[str, str]]]:
    """The name and the C type of each parameter, by function. A type that neither aclnn nor the header has is ""."""
    return _prototypes(header, lambda c_type: str(c_type.spelling))


def resolved_prototypes(source: Path) -> dict[str, list[tuple[str, str]]]:
    """The same with one spelling for each type: no typedefs, integers by their size, and no const on a copy."""
    return _prototypes(source, lambda c_type: _resolved(c_type.get_canonical()))


def _resolved(c_type: Any) -> str:
    kind = c_type.kind.name
    if kind in ("POINTER", "INCOMPLETEARRAY", "CONSTANTARRAY"):
        target = c_type.get_pointee() if kind == "POINTER" else c_type.get_array_element_type()
        is_const = (target if kind == "POINTER" else c_type).is_const_qualified()
        return f"{'const ' * (is_const and target.kind.name != 'POINTER')}{_resolved(target)}*"
    if kind.removeprefix("U") in ("SCHAR", "CHAR", "SHORT", "INT", "LONG", "LONGLONG"):
        return f"{'u' * kind.startswith('U')}int{8 * c_type.get_size()}_t"
    return str(c_type.spelling).removeprefix("const ")


def _prototypes(header: Path, spelled: Callable[[Any], str]) -> dict[str, list[tuple[str, str]]]:
    from clang import cindex

    include = ROOT / "sim" / "include"
    arguments = ["-x", "c++", f"-I{include}", *(f"-include{include / name}" for name in _ACLNN_TYPES)]
    unit = _parse(os.fsencode(header), [*arguments, f"-idirafter{compilers_headers()}"], 0)
    is_invalid = cindex.conf.lib.clang_isInvalidDeclaration
    is_invalid.argtypes = [cindex.Cursor]

    def functions(scope: Any) -> Iterator[Any]:
        for each in scope.get_children():
            if each.location.file is not None and each.location.file.name == unit.spelling:
                yield from [each] if each.kind == cindex.CursorKind.FUNCTION_DECL else functions(each)

    return {
        function.spelling: [
            (parameter.spelling, "" if is_invalid(parameter) else spelled(parameter.type))
            for parameter in function.get_children()
            if parameter.kind == cindex.CursorKind.PARM_DECL
        ]
        for function in functions(unit.cursor)
    }
