"""Putting a licence at the top of each file, as a comment of that file's language."""

import re
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

from opsmath.base.errors import UsageError
from opsmath.base.files import users_text
from opsmath.base.staleness import CPP_SUFFIXES

MAX_BYTES = 64 << 10

_BOM = b"\xef\xbb\xbf"
_RULE = "# " + "-" * 118


def read_licence(path: Path) -> list[str]:
    """The lines of the text. One that is already a comment, as copied from a source file, loses its marks."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise UsageError(f"{path}: larger than the limit of {MAX_BYTES >> 10} KiB for a licence header")
    text = "\n".join(line.rstrip() for line in users_text(content).replace("\xa0", " ").splitlines())
    if odd := re.search(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]", text):
        raise UsageError(f"{path}: holds the control character {odd[0]!r}; save it as plain UTF-8 text")
    if comment := re.fullmatch(r"\s*/\*[*!]*((?:(?!\*/).)*?)\*+/\s*", text, re.DOTALL):
        text = re.sub(r"(?m)^ *\* ?", "", comment[1])
    elif all(line.startswith(("#", "//")) for line in text.splitlines() if line):
        text = re.sub(r"(?m)^(#|//) ?(-{8,}$)?", "", text)
    if not (lines := textwrap.dedent(text).strip("\n").rstrip().splitlines()):
        raise UsageError(f"{path}: holds no text")
    return lines


def _cpp(lines: Sequence[str]) -> list[str]:
    # A space keeps the text from ending the comment, beginning another, or spelling the trigraph of a backslash.
    return ["/**", *(" * " + re.sub(r"(?<=\*)/|(?<=/)\*|(?<=\?\?)/", r" \g<0>", line) for line in lines), " */"]


def _hashes(lines: Sequence[str]) -> list[str]:
    # The text begins on line 3, where Python no longer reads "coding:" as the file's encoding.
    return [_RULE, "#", *(f"# {line}" for line in lines), "#", _RULE]


def _markdown(lines: Sequence[str]) -> list[str]:
    return ["<!--", *(re.sub(r"(--!?)>", r"\1 >", line) for line in lines), "-->"]


_COMMENTS: dict[tuple[str, ...], Callable[[Sequence[str]], list[str]]] = {
    CPP_SUFFIXES: _cpp,
    (".py", ".sh", ".yaml", ".yml", ".ini", ".cmake", "CMakeLists.txt"): _hashes,
    (".md",): _markdown,
}


def with_licence(name: str, content: bytes, lines: Sequence[str]) -> bytes:
    """Formats without comments, such as CSV and JSON, stay as they are, and so do files that have this header."""
    comment = next((comment for suffixes, comment in _COMMENTS.items() if name.endswith(suffixes)), None)
    if comment is None:
        return content
    header = "".join(f"{line.rstrip()}\n" for line in comment(lines)).encode()
    if header in content:
        return content
    content = content.removeprefix(_BOM)
    # An interpreter's line and an encoding count only at the very top.
    top = re.match(rb"(#!.*\n)?(#.*coding[:=].*\n)?", content)
    split = top.end() if top else 0
    return content[:split] + header + b"\n" + content[split:]
