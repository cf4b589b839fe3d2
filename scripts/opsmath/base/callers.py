"""The source lines behind an address in a kernel, where the compiler has inlined its callers."""

import re
from collections.abc import Sequence

from opsmath.base.tools import find_tool, run_tool

_ADDRESS = re.compile(r"^0x[0-9a-f]+$", re.MULTILINE)
_LINE = re.compile(r"^(.+):(\d+)(?: \(discriminator \d+\))?$", re.MULTILINE)

Line = tuple[str, int]


def is_shared(file: str) -> bool:
    return "/common/inc/" in f"/{file}"


def is_helper(file: str) -> bool:
    return "/lanes/" in file or "/include/c++/" in file


def inlined_from(library: str, places: Sequence[tuple[int, Line]]) -> list[list[Line]]:
    """For each address and its own line: that line, and then those of the inlined calls around it."""
    run = run_tool([find_tool("addr2line"), "-a", "-i", "-e", library, *(hex(address) for address, _ in places)])
    stacks = []
    for (_, own), text in zip(places, _ADDRESS.split(run.output)[1:], strict=False):
        found = _LINE.findall(text)
        # addr2line puts the folder of the compilation before each relative path.
        folder = found[0][0].removesuffix(own[0]) if found else ""
        stacks.append([own, *((file.removeprefix(folder), int(line)) for file, line in found[1:])])
    return stacks


def formula_in(stack: Sequence[Line]) -> Line | None:
    """The line of the operator's own that a shared schedule has called. The stack begins with its innermost line."""
    lines = [line for line in stack if not is_helper(line[0])]
    for depth, line in enumerate(lines):
        if not is_shared(line[0]) and any(is_shared(file) for file, _ in lines[depth:]):
            return line
    return None
