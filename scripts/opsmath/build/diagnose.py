"""Turning what CMake, the compiler or the linker printed into one line that names the cause."""

import os
import re

from opsmath.base.paths import ROOT
from opsmath.build import owners
from opsmath.build.cube_names import meaning_of_cube_call, meaning_of_cube_name
from opsmath.build.later_names import UNKNOWN, meaning_on_a2
from opsmath.build.result import BuildError
from opsmath.chips import DEFAULT_SOC

_ERROR = re.compile(r"^(?P<file>[^\n]+?):(?P<line>\d+):\d+: (?:fatal )?error: (?P<text>.*)", re.MULTILINE)
_CALLER = re.compile(r"^(?P<file>[^\n]+?):(?P<line>\d+):\d+: +required from", re.MULTILINE)
_CMAKE_ERROR = re.compile(
    r"^CMake Error(?: at (?P<file>[^\n]+?):(?P<line>\d+))?.*:\n(?P<text>(?:  .*\n|\n(?=    ))+)", re.MULTILINE
)
_CMAKE_CALLER = re.compile(r"^  (?P<file>[^\n]+?):(?P<line>\d+) \(\w+\)$", re.MULTILINE)
_OUR_SCRIPTS = ("cmake/operator_functions.cmake", "cmake/repository.cmake", "cmake/sim.cmake", ":EVAL")
# In a template, g++ takes the < after an unknown name for "less than", and trips over what follows.
_UNKNOWN_TEMPLATE = re.compile(r"expected primary-expression before '[>,]' token\n[ \d]+\|.*?\b([A-Z]\w+)<")
_UNDEFINED = re.compile(r"undefined reference to [`']([^\n]*)'")

_CANN_NAMESPACES = r"(?:AscendC|ge|gert|op|l0op|ops|Ops|optiling|platform_ascendc|fe)\b[^']*"
_MEANINGS = (
    (r"static assertion failed: (.*)", "{0}"),
    (
        rf"'(\w+)' is not a member of '({_CANN_NAMESPACES})'; did you mean '(\S+)'",
        "the simulator has no {1}::{0}; the nearest name is {2}",
    ),
    (r"'(INFINITY|NAN)' was not declared", "{0} is not declared; add #include <math.h>"),
    (rf"'(\w+)' is not a member of '({_CANN_NAMESPACES})'", "the simulator has no {1}::{0}"),
    (rf"'(\w+)' in namespace '({_CANN_NAMESPACES})' does not name", "the simulator has no {1}::{0}"),
    (
        rf"'(?:const )?(?:class|struct) ({_CANN_NAMESPACES})'.* has no member named '(\w+)'",
        "the simulator's {0} has no {1}",
    ),
    (
        r"'(\w+)' was not declared in this scope; did you mean '(\S+)'",
        "{0} is declared neither by the simulator nor by the {subject}; the nearest name is {1}",
    ),
    (
        r"(?:there are no arguments to )?'(\w+)' (?:was not decl|has not been decl|does not name a|that depend)",
        "{0} is declared neither by the simulator nor by the {subject}",
    ),
    (
        r"(?:cannot convert '|no matching function for call to '\S*Compute\()Elementwise::Tile<([^,]+),",
        "no Compute takes a Tile<{0}, ...>: add that overload, or take the dtype out of the OpDef",
    ),
    (r"no match for call to '.*opsim::Signature<(.*)>, \w+>\) (\(.*\))'", "the kernel takes ({0}), and is given {1}"),
    (r"no matching function for call to '([^(]*)(\(.*\))'", "no form of {0} takes {1}"),
)


def undefined_symbols(output: str) -> list[str]:
    return list(dict.fromkeys(_UNDEFINED.findall(output)))


def _meaning_of(error: str, subject: owners.Subject) -> str:
    for pattern, meaning in _MEANINGS:
        if found := re.match(pattern, error):
            return meaning.format(*found.groups(), subject=subject)
    return error


def _meaning_on(soc: str, error: str) -> str | None:
    is_a2 = soc == DEFAULT_SOC
    if (unknown := UNKNOWN.match(error)) and (meaning := meaning_of_cube_name(unknown[1], has_cube=is_a2)):
        return meaning
    return (meaning_of_cube_call(error) or meaning_on_a2(error)) if is_a2 else None


def explain(
    output: str, toolkit: os.PathLike[str], subject: owners.Subject = "operator", soc: str | None = None
) -> BuildError:
    """An error in the simulator's headers, or an assertion of common/, is blamed on the line that led there.

    `soc` is given where the simulator's kernel headers may have been compiled.
    """
    if error := _ERROR.search(output):
        callers = [error, *_CALLER.finditer(output, 0, error.start())]
        text = error["text"]
        ours = (os.fspath(toolkit), *([f"{ROOT}/common/"] if text.startswith("static assertion") else []))
        place = next((found for found in callers if not found["file"].startswith(ours)), error)
        if unknown := _UNKNOWN_TEMPLATE.match(output, error.start("text")):
            text = f"'{unknown[1]}' was not declared"
        if header := re.match(r"(.*): No such file or directory", text):
            text = f"the header {header[1]} {owners.of_header(header[1], error['file'], subject)}"
        text = (soc and _meaning_on(soc, text)) or _meaning_of(text, subject)
        return BuildError(f"{os.path.basename(place['file'])}:{place['line']}: {text}", output)
    if error := _CMAKE_ERROR.search(output):
        places = (error, *_CMAKE_CALLER.finditer(output, error.end()))
        place = next((found for found in places if not (found["file"] or "").endswith(_OUR_SCRIPTS)), error)
        where = f"{os.path.basename(place['file'])}:{place['line']}" if place["file"] else "CMake"
        return BuildError(f"{where}: {owners.of_cmake(' '.join(error['text'].split()))}", output)
    if symbols := undefined_symbols(output):
        more = f" (and {len(symbols) - 1} more)" if len(symbols) > 1 else ""
        if "::" in symbols[0] and "(" not in symbols[0]:
            more += "; if it is a static const member, declare it static constexpr"
        return BuildError(f"{symbols[0]} {owners.of_function(symbols[0], subject)}{more}", output)
    lines = output.strip().splitlines() or ["the build failed without a message"]
    return BuildError(next((line for line in lines if "multiple definition" in line), lines[-1]), output)
