"""A copy for g++ of a kernel's source that also has a host function with `kernel<<<...>>>(...)`."""

import codecs
import os
from pathlib import Path

from opsmath.base.chevrons import code_of, kernel_calls
from opsmath.base.cpp import edited, includes


def without_launches(source: Path) -> bytes:
    """Empty for a source with no launch. Packages never call that function. Lines and includes lead to the original."""
    content = source.read_bytes().removeprefix(codecs.BOM_UTF8)
    if b"<<<" not in content:
        return b""
    code = code_of(content)
    spans = [(call.kernel[0].start, call.end) for call in kernel_calls(code)]
    edits = [(start, end, b"__builtin_trap()" + _line_ends(content[start:end])) for start, end in spans]
    if not edits:
        return b""
    for include in includes(content, code):
        if include.quoted and (beside := source.parent / include.name).is_file():
            edits.append((include.start, include.end, b'"%s"' % os.fsencode(beside)))
    return b'#line 1 "%s"\n' % os.fsencode(source) + edited(content, edits)


def _line_ends(text: bytes) -> bytes:
    """Spliced, since the launch may be the body of a macro."""
    return b"\\\n" * text.count(b"\n")
