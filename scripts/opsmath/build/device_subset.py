"""Refusing the C++ in a kernel that g++ takes and the device compiler does not."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from opsmath.base.cpp import tokens
from opsmath.base.tools import find_tool, run_tool
from opsmath.build.gimple import Function, Statement, is_operators, key_of, reached_from, read_functions
from opsmath.build.result import BuildError

ENTRY = "opsmath_key_"  # see kernel_dispatch.cpp.j2
ON_DEVICE = "no_icf"  # what __aicore__ stands for
KERNEL = "noclone"  # what __global__ stands for in a program
STANDARD = re.compile(r"_ZN?[KVRO]*(?:S[tabsiod]|9__gnu_cxx)")
# AscendC::Std and the device compiler have their own of these, which here are the host's.
_BUILT_IN = {
    "sqrt",
    "sqrtf",
    "abs",
    "labs",
    "llabs",
    "memcpy",
    "memmove",
    "memset",
    "printf",
    "puts",
    "putchar",
    "abort",
}
_STANDARD_BUILT_IN = {"tuple", "_Tuple_impl", "get", "tie", "make_tuple", "move", "forward", "sqrt", "abs"}
_STANDARD_BUILT_IN |= {"numeric_limits", "integral_constant", "initializer_list", "forward_as_tuple"}
# The vendor's kernels call std::min. The others are constexpr as it is, and need no more of the device.
_STANDARD_BUILT_IN |= {"min", "max", "clamp", "array", "pair", "make_pair", "size", "begin", "end"}

_HEAP = "has no heap; take memory from a TPipe, or use an array of a fixed size"
_BY_SYMBOL = (
    (r"_Zn[wa][mj](?!Pv).*", f"`new`: the device {_HEAP}"),
    (r"_Zd[la]Pv(?!S_).*", f"`delete`: the device {_HEAP}"),
    (r"malloc|calloc|realloc|free", f"{{}}: the device {_HEAP}"),
    (r"__cxa_(allocate_exception|throw|rethrow)", "`throw`: the device has no exceptions; use ascendc_assert"),
    (r"__cxa_begin_catch", "`catch`: the device has no exceptions"),
    (r"__dynamic_cast|__cxa_bad_typeid", "dynamic_cast or typeid: the device knows no types at run time"),
)


def require_device_subset(dumps: Iterable[Path], ours: Sequence[Path]) -> None:
    """`ours` are the folders of the simulator's and of generated code, which may do as it likes."""
    require_subset_in(map(read_functions, dumps), ours)


def require_subset_in(units: Iterable[Mapping[str, Function]], ours: Sequence[Path]) -> None:
    lines = {
        f"{statement.file}:{statement.line}: error: a kernel cannot use {what}": None
        for functions in units
        for statement, what in _Unit(functions, ours).refusals()
    }
    if lines:
        place, _, text = next(iter(lines)).partition(": error: ")
        raise BuildError(f"{os.path.basename(place)}: {text}", "\n".join(lines))


class _Unit:
    def __init__(self, functions: Mapping[str, Function], ours: Sequence[Path]) -> None:
        self._functions = functions
        self._ours = ours

    def refusals(self) -> Iterator[tuple[Statement, str]]:
        """In the operator's own lines that a launch can reach, callers first."""
        roots = [key for key, each in self._functions.items() if key.startswith(ENTRY) or KERNEL in each.attributes]
        for key in reached_from(roots, self._functions):
            function = self._functions[key]
            if self._is_operators(function.file):
                yield from self._refusals_in(key, function)

    def _is_operators(self, file: str) -> bool:
        return is_operators(file, self._ours)

    def _refusals_in(self, key: str, function: Function) -> Iterator[tuple[Statement, str]]:
        for statement in function.statements:
            if "OBJ_TYPE_REF" in statement.text:
                yield statement, "a virtual function; choose with a template parameter"
            elif (symbol := statement.callee) and (what := self._refusal_of_call(key, function, symbol)):
                yield statement, what
        for statement, has_variable in function.double_operations():
            if has_variable or b"double" in _words_on(statement.file, statement.line):
                yield statement, "double at run time; compute in float, or in tiling"

    def _refusal_of_call(self, key: str, caller: Function, symbol: str) -> str | None:
        for pattern, what in _BY_SYMBOL:
            if re.fullmatch(pattern, symbol):
                return what.format(symbol)
        if STANDARD.match(symbol):
            name = _standard_name(symbol)
            # A container's allocator is made first, on the same line.
            if name in _STANDARD_BUILT_IN or name == "allocator":
                return None
            return f"std::{name}: the device has no C++ standard library"
        if (callee := self._functions.get(key_of(symbol))) is None:
            is_known = symbol.startswith(("_", "opsim_")) or symbol in _BUILT_IN
            return None if is_known else f"{symbol}, which is a function of the host's C library"
        if not self._is_operators(callee.file):
            return None
        if ON_DEVICE in caller.attributes and ON_DEVICE not in callee.attributes and _needs_qualifier(callee):
            return f"{callee.name}, which is a host function; declare it __aicore__"
        if self._leads_to(key_of(symbol), key):
            return f"recursion, here through {callee.name}; write a loop"
        return None

    def _leads_to(self, start: str, goal: str) -> bool:
        reached = [start]
        for key in reached:
            if self._is_operators(self._functions[key].file):
                reached += (self._functions[key].callees & self._functions.keys()).difference(reached)
        return goal in reached


@cache
def _standard_name(symbol: str) -> str:
    """Of a function, or of a member's class."""
    name = run_tool([find_tool("c++filt"), "--no-params", symbol]).output
    return next(str(word) for word in re.findall(r"\w+", name) if word not in ("std", "__cxx11", "__gnu_cxx", "_V2"))


def _needs_qualifier(function: Function) -> bool:
    """Not a lambda, a constexpr function, or a member that the compiler may have written itself."""
    plain = function.name
    while (shorter := re.sub(r"<[^<>]*>", "", plain)) != plain:
        plain = shorter
    *scopes, name = plain.strip().split("::")
    if "<lambda" in function.name.rpartition("::operator")[0] or name == "operator=" or name.lstrip("~") in scopes[-1:]:
        return False
    return os.fsencode(re.split(r"\W", name)[0]) not in _constexpr_names(function.file)


def _words(file: str) -> list[tuple[int, bytes]]:
    """Each with its line."""
    content, line, position = Path(file).read_bytes(), 1, 0
    words = []
    for token in tokens(content):
        line, position = line + content.count(b"\n", position, token.start), token.start
        words.append((line, token.text))
    return words


def _words_on(file: str, line: int) -> set[bytes]:
    return {word for at, word in _words(file) if at == line}


def _constexpr_names(file: str) -> set[bytes]:
    """The words between a `constexpr` and the next parenthesis of its declaration. The dump does not tell."""
    names, within = set(), False
    for _, word in _words(file):
        within = word == b"constexpr" or (within and word not in (b"(", b";", b"{"))
        if within:
            names.add(word)
    return names
