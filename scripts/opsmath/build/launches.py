"""A copy for g++ of a kernel's source that also has a host function with `kernel<<<...>>>(...)`."""

import codecs
import os
from collections.abc import Iterator
from pathlib import Path

from opsmath.base.cpp import Token, edited, includes, partner, tokens

_NESTING = {b"<": 1, b">": -1, b">>": -2, b">>>": -3}


def without_launches(source: Path) -> bytes:
    """Empty for a source with no launch. Packages never call that function. Lines and includes lead to the original."""
    content = source.read_bytes().removeprefix(codecs.BOM_UTF8)
    if b"<<<" not in content:
        return b""
    code = [token for token in tokens(content, launches=True) if token.kind != "COMMENT"]
    edits = [(start, end, b"__builtin_trap()" + _line_ends(content[start:end])) for start, end in _launches(code)]
    if not edits:
        return b""
    for include in includes(content, code):
        if include.quoted and (beside := source.parent / include.name).is_file():
            edits.append((include.start, include.end, b'"%s"' % os.fsencode(beside)))
    return b'#line 1 "%s"\n' % os.fsencode(source) + edited(content, edits)


def _line_ends(text: bytes) -> bytes:
    """Spliced, since the launch may be the body of a macro."""
    return b"\\\n" * text.count(b"\n")


def _launches(code: list[Token]) -> Iterator[tuple[int, int]]:
    """Where each begins and ends, from the kernel's name to its last argument."""
    texts = [token.text for token in code]
    for opening in (at for at, text in enumerate(texts) if text == b"<<<" and at and texts[at - 1] != b"operator"):
        arguments = next((at + 1 for at in range(opening, len(texts)) if texts[at : at + 2] == [b">>>", b"("]), None)
        if arguments is None:
            continue  # g++ will say what is wrong with it
        first = partner(texts, opening - 1, -1, _NESTING) - 1 if texts[opening - 1] in _NESTING else opening - 1
        while first > 0 and texts[first - 1] == b"::":
            first -= 2 if code[first - 2].kind == "IDENTIFIER" else 1
        yield code[first].start, code[partner(texts, arguments)].end
