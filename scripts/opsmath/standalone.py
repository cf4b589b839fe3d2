"""An operator's sources with the headers that they use from common/ copied in, so that they need no include path."""

import os
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path

from opsmath.errors import OpsmathError
from opsmath.paths import ROOT

COMMON = ROOT / "common" / "inc"
CPP_SUFFIXES = (".h", ".hh", ".hpp", ".inc", ".inl", ".tpp", ".c", ".cc", ".cpp")

_INCLUDE = re.compile(rb'^((?:\xef\xbb\xbf)?[ \t]*#[ \t]*include[ \t]*)["<]([^">\r\n]+)[">]', re.MULTILINE)
_NAMESPACE = re.compile(rb"^namespace (\w+)", re.MULTILINE)
# What names nothing in the code (an include, a string), or else a word.
_TOKEN = re.compile(rb'#[ \t]*include[^\n]*|"(?:\\.|[^"\\\n])*"|\w+')


def with_common(files: Mapping[str, bytes], namespace_prefix: str = "") -> dict[str, bytes]:
    """`files` are named from the operator's folder. Each namespace of common/ gets the prefix.

    A header that a kernel needs goes below op_kernel/, the only folder that CANN's kernel compiler is given. Other
    headers go below op_host/.
    """
    result = dict(files)
    copies: dict[Path, str] = {}

    def localise(name: str, origin: Path | None) -> None:
        folder = posixpath.dirname(name)

        def redirected(include: re.Match[bytes]) -> bytes:
            spelled = os.fsdecode(include[2])
            if origin is None and any(
                posixpath.normpath(posixpath.join(top, spelled)) in files for top in (folder, "")
            ):
                return include[0]
            places = (Path(os.path.normpath(top / spelled)) for top in ((origin or COMMON / name).parent, COMMON))
            header = next((place for place in places if place.is_relative_to(COMMON) and place.is_file()), None)
            if header is None:
                return include[0]
            if header not in copies:
                part = "op_kernel" if name.startswith("op_kernel/") else "op_host"
                copy = copies[header] = f"{part}/{header.relative_to(COMMON)}"
                if copy in files:
                    raise OpsmathError(f"{copy} is in the way of the copy of common/inc/{spelled}; rename it")
                result[copy] = header.read_bytes()
                localise(copy, header)
            return b'%s"%s"' % (include[1], os.fsencode(posixpath.relpath(copies[header], folder or ".")))

        result[name] = _INCLUDE.sub(redirected, result[name])

    for name in sorted(files, key=lambda name: (not name.startswith("op_kernel/"), name)):
        if name.endswith(CPP_SUFFIXES):
            localise(name, None)

    shared = {word for copy in copies.values() for word in _NAMESPACE.findall(result[copy])}
    prefix = namespace_prefix.encode()
    return result | {
        name: _TOKEN.sub(lambda token: prefix + token[0] if token[0] in shared else token[0], content)
        for name, content in result.items()
        if name.endswith(CPP_SUFFIXES)
    }
