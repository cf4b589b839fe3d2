"""The source line that each site is charged to, which for a helper's instruction is the line that called the helper."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from opsmath.base.tools import find_tool, run_tool
from opsmath.trace import LaunchTrace, Site

PLAIN_CODE = "plain C++"  # as sim/trace/trace.cpp names its sites
START = Site("start of the kernel", "", 0)
_ADDRESS = re.compile(r"^0x[0-9a-f]+$", re.MULTILINE)
_LINE = re.compile(r"^(.+):(\d+)(?: \(discriminator \d+\))?$", re.MULTILINE)

Line = tuple[str, int]


def places_of(launch: LaunchTrace) -> list[Site]:
    """One for each site, and then the start of the kernel."""
    return _places(tuple(launch.sites))


def dearest_place(launch: LaunchTrace, amounts: NDArray[np.float64]) -> tuple[Site, list[int]]:
    """The instruction and line with the greatest sum of the sites' `amounts`, and the numbers of its sites."""
    sites: dict[Site, list[int]] = defaultdict(list)
    for number, place in enumerate(places_of(launch)):
        if place.file and amounts[number] > 0:
            sites[place].append(number)
    return max(sorted(sites.items()), key=lambda entry: amounts[entry[1]].sum(), default=(START, []))


def _is_shared(file: str) -> bool:
    return "/common/inc/" in f"/{file}"


def _is_helper(file: str) -> bool:
    return "/lanes/" in file or "/include/c++/" in file


@lru_cache(maxsize=1)
def _places(sites: tuple[Site, ...]) -> list[Site]:
    asked: dict[str, list[Site]] = defaultdict(list)
    for site in sites:
        if site.library and (_is_shared(site.file) or _is_helper(site.file)):
            asked[site.library].append(site)
    lines = {
        site: _charged(stack)
        for library, group in asked.items()
        for site, stack in zip(group, _inlined_from(library, group), strict=False)
    }
    return [*(Site(site.name, *lines.get(site, (site.file, site.line))) for site in sites), START]


def _inlined_from(library: str, sites: Sequence[Site]) -> list[list[Line]]:
    """For each site, its own line and then those of the calls around it. A kernel that is timed is all inlined."""
    run = run_tool([find_tool("addr2line"), "-a", "-i", "-e", library, *(hex(site.address) for site in sites)])
    stacks = []
    for site, text in zip(sites, _ADDRESS.split(run.output)[1:], strict=False):
        found = _LINE.findall(text)
        # addr2line puts the folder of the compilation before each relative path.
        folder = found[0][0].removesuffix(site.file) if found else ""
        stacks.append([(site.file, site.line), *((file.removeprefix(folder), int(line)) for file, line in found[1:])])
    return stacks


def _charged(stack: Sequence[Line]) -> Line:
    """The line of the formula that a schedule has called, if there is one; else the innermost that is no helper's."""
    lines = [line for line in stack if not _is_helper(line[0])]
    for depth, line in enumerate(lines):
        if not _is_shared(line[0]) and any(_is_shared(file) for file, _ in lines[depth:]):
            return line
    return (lines or stack)[0]
