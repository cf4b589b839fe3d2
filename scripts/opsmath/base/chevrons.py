"""Finding each `kernel<<<...>>>(...)` in a source."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opsmath.base.cpp import Token, partner, tokens

_LINE_MARKER = re.compile(rb'^# \d+ "(.*)"[ \d]*$', re.MULTILINE)
_BRACKETS = {b"(": 1, b"[": 1, b"{": 1, b")": -1, b"]": -1, b"}": -1}
_ANGLES = {b"<": 1, b">": -1, b">>": -2, b">>>": -3}


class KernelCall(NamedTuple):
    kernel: list[Token]  # the expression that names it
    opening: Token
    closing: Token
    arguments: list[list[Token]]  # a comma between template arguments also parts them
    end: int


def code_of(content: bytes) -> list[Token]:
    return [token for token in tokens(content, launches=True) if token.kind != "COMMENT"]


def files_with(preprocessed: bytes, *texts: bytes) -> bytes:
    """With spaces for the other files, which are mostly the C++ library and would take seconds to read."""
    markers = list(_LINE_MARKER.finditer(preprocessed))
    ends = [*(marker.start() for marker in markers[1:]), len(preprocessed)]
    parts = [(marker[1], marker.end(), end) for marker, end in zip(markers, ends, strict=True)]
    wanted = {file for file, start, end in parts for text in texts if preprocessed.find(text, start, end) >= 0}
    kept = bytearray(b" " * len(preprocessed))
    for file, start, end in parts:
        if file in wanted:
            kept[start:end] = preprocessed[start:end]
    return bytes(kept)


def kernel_calls(code: Sequence[Token]) -> Iterator[KernelCall]:
    """A malformed one is left out, for g++ to say what is wrong with it."""
    texts = [token.text for token in code]
    for opening in (at for at, text in enumerate(texts) if text == b"<<<" and at and texts[at - 1] != b"operator"):
        for closing in outside_brackets(texts, opening + 1, 1):
            if texts[closing : closing + 2] == [b">>>", b"("]:
                last = partner(texts, closing + 1, 1, _BRACKETS)
                commas = [at for at in outside_brackets(texts, closing + 2, 1) if texts[at] == b","]
                bounds = zip([closing + 1, *commas], [*commas, last], strict=True)
                arguments = [list(code[start + 1 : end]) for start, end in bounds if start + 1 < end]
                kernel = list(code[_start_of_name(code, texts, opening - 1) : opening])
                yield KernelCall(kernel, code[opening], code[closing], arguments, code[last].end)
                break


def outside_brackets(texts: Sequence[bytes], at: int, step: int) -> Iterator[int]:
    """The places from `at` to the end of its statement or of the brackets around it."""
    while 0 <= at < len(texts) and texts[at] != b";" and _BRACKETS.get(texts[at], 0) != -step:
        if texts[at] in _BRACKETS:
            at = partner(texts, at, step, _BRACKETS)
        else:
            yield at
        at += step


def _start_of_name(code: Sequence[Token], texts: Sequence[bytes], at: int) -> int:
    """Of a name with scopes and template arguments, a member, an element, or an expression in parentheses."""
    while at > 0:
        if texts[at] == b")":
            return partner(texts, at, -1)
        if texts[at] == b"]":
            at = partner(texts, at, -1, _BRACKETS) - 1
        elif texts[at] in _ANGLES:
            depth = 0
            for place in outside_brackets(texts, at, -1):
                at, depth = place - 1, depth + _ANGLES.get(texts[place], 0)
                if depth == 0:
                    break
        elif texts[at - 1] in (b".", b"->", b"##"):
            at -= 2
        elif texts[at - 1] != b"::":
            return at
        elif code[at - 2].kind == "IDENTIFIER" or texts[at - 2] == b">":
            at -= 2
        else:
            return at - 1
    return 0
