"""Which cores a kernel starts: those that it states, or else those that its code needs."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from opsmath.base.cpp import tokens
from opsmath.build.device_subset import ENTRY
from opsmath.build.gimple import Function, is_operators, reached_from
from opsmath.build.result import BuildError


class Cores(NamedTuple):
    """Of one block."""

    cubes: int
    vectors: int


VECTOR, CUBE, MIXED = Cores(0, 1), Cores(1, 0), Cores(1, 2)
# In the order of KernelMetaType.
KERNEL_TYPES = {
    "AIV_ONLY": VECTOR,
    "AIC_ONLY": CUBE,
    "MIX_AIV_1_0": VECTOR,
    "MIX_AIC_1_0": CUBE,
    "MIX_AIC_1_1": Cores(1, 1),
    "MIX_AIC_1_2": MIXED,
}
DUMP = "-fdump-tree-ssa-lineno-asmname"

_CUBE_WORDS = re.compile(
    rb"""\b(?: __cube__ | __mix__(?!\s*\(\s*0) | (?:KERNEL_TYPE|ASCENDC_TPL)_(?:MIX_)?AIC_\w+
        | (?:T|Que)Position::(?:[AB][12]|C[12]|CO1) | Hardware::L[01][ABC]? | TSCM | __c(?:buf|a|b|c)__
        | Mmad\w* | Fixpipe\w* | LoadData(?:[23][Dd]|With)\w+ | LoadImageToLocal | InitConstValue\w* | Gemm | Conv2D
        | Set(?:Fmatrix|Fix[Pp]ipe\w+|HF32\w*|MM\w+|LoadData\w+|AippFunctions) | asc_dump_(?:l1|c)buf
        | REGIST_(?:MATMUL|CUBE)_OBJ\w* | Matmul(?:Type\w*|Impl) | CreateCubeResGroup | CubeResGroupHandle
        )\b""",
    re.VERBOSE,
)
_SIDE_MACROS = re.compile(rb"\b(?:__DAV_\w*(?:VEC|CUBE)__|SPLIT_CORE_(?:VEC|CUBE))\b")
SIDE_WORDS = re.compile(_SIDE_MACROS.pattern + rb"|\b(?:ASCEND_IS_\w+|g_coreType)\b")
_CUBE_FUNCTION = re.compile(r"AscendC::(?:Mmad\w*|Fixpipe|LoadData\w*|LoadImageToLocal|InitConstValue|Gemm)(?:<|$)")
_VECTOR_HEADER = re.compile(
    r"/ascendc/(?:adv_api/|basic_api/(?:bilinear|brcb|cast|compare|fill|gather|lane|reduce|sequence|shape|sort|transp))"
)
_CUBE_LIBRARY = ("_ZN5opsim4cube", "_ZN5opsim2mm", "_ZNK5opsim2mm")
_CLIENTS = ("_ZN5opsim2mm7Connect", "_ZN5opsim4cube9OpenGroup")  # by which a vector core has a cube core work for it
# The attributes that stand for a block's cores; see qualifiers.h.
CUBE_MARK, _VECTOR_MARKS = "no_profile_instrument_function", {"no_instrument_function", "no_stack_protector"}
_STATEMENT = re.compile(r"_ZN5opsim16StatesKernelTypeILi(\d+)EJ(?:Lm(\d+)E)?")  # see tiling_data.h


def has_words(words: re.Pattern[bytes], files: Iterable[str], flags: Sequence[str], ours: Sequence[Path]) -> bool:
    """In the code of the files that a source has read, or in the macros of its command.

    The text only chooses what to compile, and the compiler then decides. `ours` are the simulator's folders.
    """

    def is_in(text: bytes) -> bool:
        if not words.search(text):
            return False
        code = (token.text for token in tokens(text) if token.kind != "COMMENT" and b'"' not in token.text)
        return bool(words.search(b" ".join(code).replace(b" :: ", b"::")))

    own = (Path(file) for file in set(map(os.path.abspath, files)) if is_operators(file, ours))
    macros = os.fsencode(" ".join(flag[2:] for flag in flags if flag.startswith("-D")))
    return is_in(macros) or any(is_in(file.read_bytes()) for file in own if file.is_file())


def names_cube(
    files: Collection[str], cube_files: Callable[[], Iterable[str]], flags: Sequence[str], ours: Sequence[Path]
) -> bool:
    """Whether a source may have a cube side. `cube_files` preprocesses that side, which may include other headers."""
    if has_words(_CUBE_WORDS, files, flags, ours):
        return True
    return has_words(_SIDE_MACROS, files, flags, ours) and has_words(_CUBE_WORDS, cube_files(), flags, ours)


def files_in(preprocessed: bytes) -> set[str]:
    marks = set(re.findall(rb'^# \d+ "(.*)"', preprocessed, re.MULTILINE))
    return {os.fsdecode(re.sub(rb"\\(.)", rb"\1", name)) for name in marks}


def _mentions(function: Function, *prefixes: str) -> bool:
    return any(symbol.startswith(prefixes) for symbol in function.symbols)


@dataclass(frozen=True)
class Evidence:
    """What the code that one entry reaches says of its type."""

    stated: Mapping[int | None, Cores]  # by tiling key, and by None for all others
    needed: Cores


@dataclass(frozen=True)
class KernelType:
    default: Cores = VECTOR
    keyed: Mapping[int, Cores] = field(default_factory=dict)
    has_default: bool = True  # as against an inferred one

    @staticmethod
    def of(entries: Sequence[Evidence]) -> "KernelType":
        """One with work for both units is mixed, with two vector cores to a cube core."""
        stated = {key: cores for entry in entries for key, cores in entry.stated.items()}
        cubes, vectors = (any(entry.needed[kind] for entry in entries) for kind in range(len(VECTOR)))
        inferred = VECTOR if not cubes else MIXED if vectors else CUBE
        keyed = {key: cores for key, cores in stated.items() if key is not None}
        return KernelType(stated.get(None, inferred), keyed, None in stated)

    def of_key(self, key: int) -> Cores:
        return self.keyed.get(key, self.default)


class Sides:
    """The functions of one source, as compiled for vector cores and for cube cores."""

    def __init__(self, vector: Mapping[str, Function], cube: Mapping[str, Function], ours: Sequence[Path]) -> None:
        self.vector, self.cube = vector, cube
        self._ours = ours

    def type_of(self, kernel: str) -> KernelType:
        """`kernel` is a symbol."""
        return KernelType.of([self.evidence_of(kernel)])

    def evidence_of(self, entry: str) -> Evidence:
        outside_functions = [key for key in self.vector if key.startswith("_GLOBAL__sub_I_")]
        stated = self._stated(outside_functions) | self._stated([entry])
        kernels = self.vector[entry].callees if entry.startswith(ENTRY) else [entry]
        for marks in (self.vector[kernel].attributes for kernel in kernels if kernel in self.vector):
            if any(qualified := Cores(int(CUBE_MARK in marks), len(_VECTOR_MARKS.intersection(marks)))):
                stated[None] = qualified
        return Evidence(stated, self._needs_of(entry))

    def _needs_of(self, entry: str) -> Cores:
        """Vector cores are needed for a vector instruction, and for any call of the API that only they make."""
        on_vector, on_cube = ([side[key] for key in reached_from([entry], side)] for side in (self.vector, self.cube))
        if any(_mentions(each, *_CLIENTS) for each in on_vector):
            return MIXED
        cubes = any(_CUBE_FUNCTION.match(each.name) or _mentions(each, *_CUBE_LIBRARY) for each in on_cube)
        computes = any(_VECTOR_HEADER.search(each.file) for each in on_vector)
        return Cores(int(cubes), int(computes or bool(self._calls(on_vector) - self._calls(on_cube))))

    def _calls(self, functions: Iterable[Function]) -> set[tuple[str, int]]:
        """The lines on which the kernel's own code calls the API, other than to destroy something."""
        return {
            (statement.file, statement.line)
            for function in functions
            if is_operators(os.path.abspath(function.file), self._ours)
            for statement in function.statements
            if (symbol := statement.callee) and re.match(r"_ZNK?7AscendC(?!.*D[12]Ev$)", symbol)
        }

    def _stated(self, roots: Sequence[str]) -> dict[int | None, Cores]:
        stated: dict[int | None, Cores] = {}
        for symbol in {key for side in (self.vector, self.cube) for key in reached_from(roots, side)}:
            if found := _STATEMENT.match(symbol):
                cores = list(KERNEL_TYPES.values())[int(found[1])]
                if stated.setdefault(int(found[2]) if found[2] else None, cores) != cores:
                    raise BuildError("a kernel states two different kernel types for the same launch")
        return stated
