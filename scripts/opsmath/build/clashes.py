"""Names that the operators of one package have in common."""

import re
from collections.abc import Sequence

from opsmath.build.isolate import Symbols, demangled, read_symbols
from opsmath.build.link import API, LIBRARIES, Library
from opsmath.build.operator import Compiled, Described
from opsmath.build.result import Failure
from opsmath.build.tree import interface_files

# Instances of the standard library's templates are many, and alike in all operators.
_STANDARD = re.compile(r"_Z+N?K?(S[a-z]|9__gnu_cxx)|DW\.ref")


def _symbols(compiled: Compiled, library: Library) -> Symbols:
    return read_symbols(library.objects(compiled.manifest), compiled.work / f"{library.name}.symbols.memo")


def _public_names(described: Described, backend: str) -> dict[str, object]:
    """What callers know by name. Two operators may share one only if its value is the same."""
    names: dict[str, object] = {}
    if not described.folder.composes:
        names[f"define the operator {described.operator.type}"] = described.folder
    if isinstance(described, Compiled):
        names |= {f"define {name}": described.folder for name in sorted(_symbols(described, API).exports)}
    return names | {f"have an own {path}": content for path, content in interface_files(described, backend).items()}


def find_clashes(operators: Sequence[Described], backend: str) -> list[Failure]:
    """The operators that cannot share a package with an earlier one."""
    failures = []
    owners: dict[str, tuple[str, object]] = {}
    for described in operators if len(operators) > 1 else ():
        name, names = described.folder.name, _public_names(described, backend)
        taken = [(owners[key][0], key) for key, value in names.items() if key in owners and owners[key][1] != value]
        if taken:
            owner, what = taken[0]
            failures.append(
                Failure(described.folder, f"{owner} and {name} both {what}; rename one, or package them apart")
            )
        else:
            owners = {key: (name, value) for key, value in names.items()} | owners
    return failures


def find_namesakes(operators: Sequence[Compiled]) -> list[Failure]:
    """Operators with a definition that visibly differs from an earlier one's of that name.

    Our packages keep them apart, but upstream's build links all operators plainly.
    """
    failures = []
    owners: dict[tuple[Library, str], tuple[str, str | None]] = {}
    for compiled in operators if len(operators) > 1 else ():
        name = compiled.folder.name
        definitions = {
            (library, symbol): size
            for library in LIBRARIES
            for symbol, size in _symbols(compiled, library).defined.items()
            if not _STANDARD.match(symbol)
        }
        if shared := [
            key for key, size in definitions.items() if key in owners and (not size or size != owners[key][1])
        ]:
            symbols = demangled([symbol for _, symbol in shared])
            message = (
                f"{owners[shared[0]][0]} and {name} both define {symbols[0]}; "
                "make it static, or move it to a namespace of the operator's own"
            )
            details = "".join(f"also in {owners[key][0]}: {text}\n" for key, text in zip(shared, symbols, strict=True))
            failures.append(Failure(compiled.folder, message, details))
        else:
            owners = {key: (name, size) for key, size in definitions.items()} | owners
    return failures
