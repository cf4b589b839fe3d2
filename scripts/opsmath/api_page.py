"""The page of kernel APIs, read from the simulator's headers. `python -m opsmath.api_page` rewrites it."""

import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from opsmath.files import write_if_changed
from opsmath.generate.render import render
from opsmath.paths import ROOT
from opsmath.simulator import SOURCES
from opsmath.tools import find_compiler

PAGE = ROOT / "docs" / "apis.md"
HEADERS = SOURCES / "ascendc"

_LINE_MARKER = re.compile(r'^# \d+ "(.*)".*\n', re.MULTILINE)
_LACKING = re.compile(r'"([^"\n]*): (\w+) is not supported"')
_MACRO = re.compile(r"^#define ((?!OPSIM_|_)\w+)\(", re.MULTILINE)
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|\w+|::|\S')
_NO_API = re.compile(r"\b(operator|static_assert)\b|opsim :: \w+ [*&]")
_CLOSERS = {"(": ")", "{": "}"}


@dataclass(frozen=True)
class Family:
    name: str
    scope: str
    apis: list[str]


def _expanded_headers() -> dict[Path, str]:
    """Each header that a kernel sees, without comments and with its macros expanded."""
    command = [find_compiler().path, "-std=c++17", "-E", f"-I{HEADERS}", f"-I{SOURCES / 'include'}", "-xc++", "-"]
    run = subprocess.run(command, input='#include "kernel_operator.h"', stdout=subprocess.PIPE, text=True, check=True)
    _, *pieces = _LINE_MARKER.split(run.stdout)
    headers: dict[Path, str] = defaultdict(str)
    for name, text in zip(pieces[::2], pieces[1::2], strict=True):
        if Path(name).is_relative_to(HEADERS):
            headers[Path(name)] += text
    return headers


def _skip_group(opener: str, tokens: Iterator[str]) -> None:
    for token in tokens:
        if token == _CLOSERS[opener]:
            return
        if token in _CLOSERS:
            _skip_group(token, tokens)


def _declarations(tokens: Iterator[str]) -> Iterator[tuple[str, bool]]:
    """The heads of one scope, without template arguments, and whether a body follows. The caller must consume it."""
    head = ""
    for token in tokens:
        if token == "}":
            return
        if token in (";", "{"):
            count = 1
            while count:
                head, count = re.subn(r"(template )?<[^<>]*> ", "", head)
            yield head, token == "{"
            head = ""
        elif token == "(":
            _skip_group(token, tokens)
            head += "() "
        else:
            head += token + " "


def _names(tokens: Iterator[str], prefix: str = "") -> Iterator[str]:
    """The public functions and types of one scope; a method is given as Class::Method."""
    public = True
    for head, has_body in _declarations(tokens):
        if labels := re.findall(r"\b(public|protected|private) : ", head):
            public = labels[-1] == "public"
        namespace = re.match(r"namespace ([\w :]+)", head)
        kind = re.match(r"(enum class|enum|class|struct) (\w+)", head)
        function = None if _NO_API.search(head) else re.match(r"[\w :&*]*?\b(\w+) \(\) ", head)
        if namespace and has_body and not namespace[1].startswith("opsim"):
            yield from _names(tokens, f"{prefix}{namespace[1].replace(' ', '')}::".removeprefix("AscendC::"))
            continue
        if kind and has_body and public:
            yield prefix + kind[2]
            if kind[1] == "class":
                yield from _names(tokens, f"{prefix}{kind[2]}::")
                continue
        elif function and public and prefix != f"{function[1]}::":
            yield prefix + function[1]
        if has_body:
            _skip_group("{", tokens)


def _quoted(names: Iterable[str]) -> list[str]:
    return [f"`{name}`" for name in dict.fromkeys(names)]


def api_page() -> str:
    families = []
    lacking: dict[str, list[str]] = defaultdict(list)
    for path, expanded in _expanded_headers().items():
        source = path.read_text()
        messages = re.sub(r'"\s+"', "", expanded) + source
        refused = {name: reason for reason, name in _LACKING.findall(messages)}
        for name, reason in refused.items():
            lacking[reason] += _quoted([name])
        names = [*_names(iter(_TOKEN.findall(expanded))), *_MACRO.findall(source)]
        if names and not refused:
            name, _, scope = source.partition("\n")[0].removeprefix("// ").removesuffix(".").partition(": ")
            families.append(Family(name, scope, _quoted(names)))
    return render(
        "apis.md.j2", families=sorted(families, key=lambda family: family.name), lacking=sorted(lacking.items())
    )


if __name__ == "__main__":
    write_if_changed(PAGE, api_page())
