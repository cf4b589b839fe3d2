"""An operator's sources with the headers that they use from common/ copied in, so that they need no include path."""

import os
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path

from opsmath.base.cpp import Include, edited, includes, outer_namespaces, tokens
from opsmath.base.errors import OpsmathError
from opsmath.base.paths import ROOT
from opsmath.base.staleness import CPP_SUFFIXES

COMMON = ROOT / "common" / "inc"


def with_common(files: Mapping[str, bytes], namespace_prefix: str = "") -> dict[str, bytes]:
    """`files` are named from the operator's folder. Each namespace of common/ gets the prefix.

    A header that a kernel needs goes below op_kernel/, the only folder that CANN's kernel compiler is given. Other
    headers go below op_host/.
    """
    result = dict(files)
    copies: dict[Path, str] = {}

    def localise(name: str, origin: Path | None) -> None:
        folder, content = posixpath.dirname(name), result[name]

        def redirected(include: Include) -> bytes:
            spelled, unchanged = include.name, content[include.start : include.end]
            if origin is None and any(
                posixpath.normpath(posixpath.join(top, spelled)) in files for top in (folder, "")
            ):
                return unchanged
            places = (Path(os.path.normpath(top / spelled)) for top in ((origin or COMMON / name).parent, COMMON))
            header = next((place for place in places if place.is_relative_to(COMMON) and place.is_file()), None)
            if header is None:
                return unchanged
            if header not in copies:
                part = "op_kernel" if name.startswith("op_kernel/") else "op_host"
                copy = copies[header] = f"{part}/{header.relative_to(COMMON)}"
                if copy in files:
                    raise OpsmathError(f"{copy} is in the way of the copy of common/inc/{spelled}; rename it")
                result[copy] = header.read_bytes()
                localise(copy, header)
            return b'"%s"' % os.fsencode(posixpath.relpath(copies[header], folder or "."))

        found = includes(content, tokens(content))
        result[name] = edited(content, [(include.start, include.end, redirected(include)) for include in found])

    for name in sorted(files, key=lambda name: (not name.startswith("op_kernel/"), name)):
        if name.endswith(CPP_SUFFIXES):
            localise(name, None)

    shared = {name.encode() for copy in copies.values() if namespace_prefix for name in outer_namespaces(result[copy])}
    return result | {
        name: _prefixed(content, shared, namespace_prefix.encode())
        for name, content in result.items()
        if shared and name.endswith(CPP_SUFFIXES)
    }


def _prefixed(content: bytes, names: set[bytes], prefix: bytes) -> bytes:
    """In code and in comments, but not in strings or in the names of headers."""
    lexed = tokens(content)
    headers = {at for include in includes(content, lexed) for at in range(include.start, include.end)}
    starts = [
        token.start + word.start()
        for token in lexed
        if token.kind in ("IDENTIFIER", "COMMENT") and token.start not in headers
        for word in re.finditer(rb"\w+", token.text)
        if word[0] in names
    ]
    return edited(content, [(start, start, prefix) for start in starts])
