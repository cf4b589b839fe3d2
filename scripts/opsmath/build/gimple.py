"""The functions of a kernel as g++ lists them with -fdump-tree-ssa-lineno-asmname: one operation on each line."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

_HEADING = re.compile(r"^;; Function (.*) \((\S+), funcdef_no=.*$", re.MULTILINE)
_PLACE = re.compile(r"\[((?:[^\[\]\n]|\[[^\[\]\n]*\])+?):(\d+):\d+(?: discrim \d+)?\] ")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
# Of a constructor or destructor, callers name the form for a whole object, and only that for a base has a body.
_WHOLE_OBJECT = re.compile(r"([CD])1(?=[EI])")
_CALL = re.compile(r"(?:.* = )?(?!(?:if|switch|return) )([A-Za-z_]\w*) \(")
_SYMBOL = re.compile(r"[ &](_Z\w+|\w+(?= \())")
_VALUE = re.compile(r"(?<![\w.])((?:[A-Za-z_][\w.]*)?_\d+)\b")
_ANY = r"(?:[\w.]+(?:\(D\))?| ?-?[\d.]+(?:e[-+]\d+)?| ?-?(?:Inf|Nan))"
_OPERATION = re.compile(rf"\([\w ]+\) {_ANY};|-?{_ANY} \S+ {_ANY};|-\w+(?:\(D\))?;|\w+_EXPR <.*>;")
_COPY = re.compile(rf"{_ANY};")
_DOUBLES = re.compile(r"(?:^  |[(,] ?)(?:const |volatile )*(?:long )?double ([\w.]+)(?=[;,)])", re.MULTILINE)


@dataclass(frozen=True)
class Statement:
    file: str
    line: int
    text: str

    @cached_property
    def callee(self) -> str | None:
        """The symbol of a function that is called directly."""
        call = _CALL.match(self.text)
        return call[1] if call and not _VALUE.fullmatch(call[1]) else None


NOWHERE = Statement("", 0, "")


@dataclass(frozen=True)
class Function:
    name: str  # as in C++
    text: str

    @cached_property
    def attributes(self) -> list[str]:
        lines = self.text.partition("\n{\n")[0].split("\n")
        return [word for line in lines if line.startswith("__attribute__") for word in re.findall(r"\w+", line)]

    @cached_property
    def file(self) -> str:
        return place[1] if (place := _PLACE.search(self.text)) else ""

    @cached_property
    def statements(self) -> list[Statement]:
        lines = (line[2:] for line in self.text.split("\n") if "# DEBUG" not in line and _PLACE.match(line, 2))
        return [statement_of(line) for line in lines]

    @cached_property
    def callees(self) -> set[str]:
        return {key_of(symbol) for statement in self.statements if (symbol := statement.callee)}

    @cached_property
    def symbols(self) -> set[str]:
        """Among other words, the functions that it calls or takes the address of."""
        return set(map(key_of, set(_SYMBOL.findall(self.text))))

    def double_operations(self) -> Iterator[tuple[Statement, bool]]:
        """Those that are not on constants alone, each with whether a variable of that type has a part in it.

        Without one it is a float that was widened, by a cast or by meeting a literal such as 0.1.
        """
        if "double" not in self.text:
            return
        doubles = set(_DOUBLES.findall(self.text))
        constants: set[str] = set()
        stored: set[str] = set()  # temporaries that hold a variable's value

        def is_double(value: str) -> bool:
            return (value in doubles or value.rpartition("_")[0] in doubles) and value not in constants

        def is_variable(value: str) -> bool:
            return value in stored or not (value.startswith("_") or "." in value)

        for statement in self.statements:
            result, assigns, right = statement.text.partition(" = ")
            operands = _VALUE.findall(right if assigns else statement.text)
            computes = bool(_OPERATION.fullmatch(right)) or statement.text.startswith("if (")
            is_plain = computes or statement.callee or (_COPY.fullmatch(right) and (operands or not right[0].isalpha()))
            if is_plain and constants.issuperset(operands):
                constants.add(result)
            elif computes and (involved := list(filter(is_double, [result, *operands]))):
                yield statement, any(map(is_variable, involved))
            elif not is_plain or (any(map(is_variable, operands)) and not statement.callee):
                stored.add(result)


def statement_of(line: str, previous: Statement = NOWHERE) -> Statement:
    """One that the optimiser has made has no place, and takes that of the statement before it."""
    at = _PLACE.match(line)
    file, number = (at[1], int(at[2])) if at else (previous.file, previous.line)
    return Statement(file, number, _STRING.sub("0", _PLACE.sub("", line)).strip())


def is_operators(file: str, ours: Sequence[Path]) -> bool:
    """`ours` are the folders of the simulator's and of generated code."""
    return os.path.isabs(file) and not file.startswith(_foreign(*ours)) and "/include/c++/" not in file


@cache
def _foreign(*ours: Path) -> tuple[str, ...]:
    return "/usr/include/", "/usr/lib/", *(f"{path}/" for folder in ours for path in (folder, folder.resolve()))


def key_of(symbol: str) -> str:
    return _WHOLE_OBJECT.sub(r"\g<1>2", symbol)


def reached_from(roots: Iterable[str], functions: Mapping[str, Function]) -> list[str]:
    """The keys of the roots and of all that they may call, callers first."""
    reached = [key for key in roots if key in functions]
    seen = set(reached)
    for key in reached:
        reached += sorted(found := (functions[key].symbols & functions.keys()) - seen)
        seen |= found
    return reached


def read_functions(dump: Path) -> dict[str, Function]:
    """By the `key_of` their symbols. g++ writes no dump of a source without functions."""
    if not dump.exists():
        return {}
    _, *parts = _HEADING.split(dump.read_text(errors="surrogateescape"))
    return {key_of(parts[at + 1]): Function(parts[at], parts[at + 2]) for at in range(0, len(parts), 3)}
