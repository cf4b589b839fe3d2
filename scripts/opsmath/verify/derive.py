"""The cases of an operator, from its OpDef, its op.yaml and what it is seen to do."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar, get_args

from opsmath.calling.tensor import UNHELD_DTYPES, numpy_dtype
from opsmath.cases.case import Case, Layout
from opsmath.cases.data import special_count
from opsmath.cases.plain import MEDIUM, choices, is_shaped, plain_case
from opsmath.cases.subject import Bench, Subject
from opsmath.cases.worker import Worker, WorkerDiedError
from opsmath.operator.model import MAX_RANK, Shape
from opsmath.verify.boundaries import BLIND_SIZES, Split, boundary_sizes, count_blocks, watch_split
from opsmath.verify.huge import can_rehearse
from opsmath.verify.judge import is_refused
from opsmath.verify.misuse import foreign_dtype, handwritten_entries, pointer_arguments

_T = TypeVar("_T")

_DIMENSIONS = (2, 1, 3, 2, 2, 3, 5, 7)  # a shape of rank r is the last r
_EMPTY: tuple[Shape, ...] = ((0,), (2, 0, 3))
_MATRICES = ((3, 20_011), (257, 67), (4_099, 3))
_BROADCASTS = (((5, 1), (1, 67)), ((3, 5, 67), (67,)), ((1,), (4_099,)), ((4_099,), ()))
_BLOCK_BYTES, _REPEAT_BYTES = 32, 256
# Past a signed 32-bit count; and past an unsigned one by so much that what is left of it is plainly too little.
_REHEARSED_SIZES = (2**31 + 2**16, 2**32 + 2**30)
_TILED_SIZES = (2**31, 2**32, 2**32 + 1)


@dataclass(frozen=True)
class Facts:
    """What only a process that has loaded the operator and its reference can tell."""

    simulated: bool
    reference: str | None
    followed_attributes: tuple[str, ...]  # those that can be varied without the reference falling out of step


def facts_of(bench: Bench) -> Facts:
    reference = bench.reference
    followed = tuple(a.name for a in bench.operator.attributes if reference is None or reference.takes(a.name))
    return Facts(bench.loaded.runtime.simulated, reference.name if reference else None, followed)


class Deriver:
    def __init__(self, subject: Subject, worker: Worker, facts: Facts) -> None:
        self._subject, self._worker, self._facts = subject, worker, facts
        self._operator, self._spec = subject.operator, subject.spec
        self._hung = False
        self._rows_by_split: dict[str, list[str]] = {}
        self.notes: list[str] = []

    def cases(self) -> list[Case]:
        rows = self._rows()
        cases = [case for row in rows for case in self._row_cases(row)]
        self.notes += [f"{', '.join(names)}: {split}" for split, names in self._rows_by_split.items()]
        if rows:
            cases += self._misuses(self._usual(rows[0]))
        if rows and self._derives_shapes:
            cases += self._huge(rows)
        for dtype in self._operator.contract.passthrough:
            dtypes = (dtype.name,) * len(self._operator.tensors)
            cases += self._passing_through(plain_case(self._operator, self._spec, dtypes, self._subject.seed))
        return list({case.to_json(): case for case in reversed(cases)}.values())[::-1]

    @property
    def _derives_shapes(self) -> bool:
        return self._spec.derive_shapes and any(is_shaped(p, self._spec) for p in self._operator.inputs)

    def _ask(self, question: Callable[[Bench, Case], _T], case: Case) -> _T | None:
        """A crash is no answer. The cases will meet it again and report it."""
        try:
            return None if self._hung else self._worker.run(question, self._subject, case)
        except WorkerDiedError as death:
            self._hung = death.hung
            return None

    def _rows(self) -> list[Case]:
        """For each dtype row a call to start from, at the lowest rank that the operator takes."""
        tensors = self._operator.tensors
        rows = dict.fromkeys(tuple(p.dtypes[row].name for p in tensors) for row in range(self._operator.row_count))
        held = [row for row in rows if not set(row) & set(UNHELD_DTYPES)]
        if len(held) < len(rows):
            self.notes.append(f"rows with {' or '.join(UNHELD_DTYPES)} are left out: NumPy has no such arrays")
        cases = [plain_case(self._operator, self._spec, row, self._subject.seed) for row in held]
        if not cases or not self._derives_shapes:
            return cases
        shapes = [(1,) * (rank - 1) + (MEDIUM,) for rank in self._spec.ranks if rank] or [()]
        taken = (shape for shape in shapes if not self._ask(is_refused, cases[0].with_shape(shape)))
        shape = next(taken, shapes[0])
        return [case.with_shape(shape) for case in cases]

    def _usual(self, plain: Case) -> Case:
        return plain if self._spec.derive_shapes else next(self._examples(plain))

    def _row_cases(self, plain: Case) -> Iterator[Case]:
        yield from self._examples(plain)
        usual = self._usual(plain)
        if self._derives_shapes:
            yield from self._shapes(plain)
            yield from self._sizes(plain)
            usual = self._at(plain, (37, 13))
        for attribute in self._operator.attributes:
            if self._goes_with_shapes(attribute.name):
                continue
            followed = attribute.name in self._facts.followed_attributes
            for value in dict.fromkeys(choices(attribute, self._spec, followed)):
                varied = replace(usual, attributes={**usual.attributes, attribute.name: value})
                yield _named(varied, "attribute", f"{attribute.name}_{value}".replace(" ", ""))
        for parameter in self._operator.inputs:
            if parameter.presence == "optional":
                shapes = {name: shape for name, shape in usual.shapes.items() if name != parameter.name}
                values = {name: value for name, value in usual.values.items() if name != parameter.name}
                yield _named(replace(usual, shapes=shapes, values=values), "absent", parameter.name)
        if not usual.shapes:
            yield _named(usual, "call")
            return
        yield from self._views(usual)
        yield from self._values(plain if self._derives_shapes else usual)

    def _goes_with_shapes(self, attribute: str) -> bool:
        """Where only examples give shapes, a value that the first one sets may be the only one that fits them."""
        spec = self._spec
        listed = attribute in spec.attributes or attribute in spec.ranges
        return not (spec.derive_shapes or listed) and attribute in spec.examples[0].attributes

    def _at(self, plain: Case, shape: Shape) -> Case:
        """In this shape, with leading ones or flattened if the operator takes only other ranks."""
        lowest = len(plain.common_shape or ())
        padded = (1,) * (lowest - len(shape)) + shape
        if len(padded) in self._spec.ranks:
            return plain.with_shape(padded)
        return plain.with_size(math.prod(shape)) if lowest else plain

    def _examples(self, plain: Case) -> Iterator[Case]:
        for number, example in enumerate(self._spec.examples, 1):
            optional = {p.name for p in self._operator.inputs if p.presence == "optional" and example.shapes}
            shapes = {k: v for k, v in plain.shapes.items() if k not in optional and k not in example.values}
            first = next((example.shapes[name] for name in shapes if name in example.shapes), None)
            case = replace(
                plain,
                shapes={**(shapes if first is None else dict.fromkeys(shapes, first)), **example.shapes},
                values={**plain.values, **example.values},
                attributes={**plain.attributes, **example.attributes},
            )
            yield _named(case, "example", str(number))

    def _shapes(self, plain: Case) -> Iterator[Case]:
        for rank in self._spec.ranks:
            yield _named(plain.with_shape(_DIMENSIONS[MAX_RANK - rank :]), "rank", str(rank))
        for shape in _EMPTY if self._spec.empty else ():
            yield _named(self._at(plain, shape), "empty", _text(shape))
        for shape in _MATRICES:
            yield _named(self._at(plain, shape), "matrix", _text(shape))
        for pair in _BROADCASTS if self._spec.broadcast else ():
            shapes = {name: pair[min(index, 1)] for index, name in enumerate(plain.shapes)}
            yield _named(replace(plain, shapes=shapes), "broadcast", "_".join(map(_text, pair)))

    def _sizes(self, plain: Case) -> Iterator[Case]:
        if not plain.common_shape:
            return

        def watch(size: int) -> Split | None:
            return self._ask(watch_split, plain.with_size(size))

        def blocks(size: int) -> int | None:
            return self._ask(count_blocks, plain.with_size(size))

        widths = {numpy_dtype(name).itemsize for name in plain.dtypes}
        small = {
            unit // width + step for unit in (_BLOCK_BYTES, _REPEAT_BYTES) for width in widths for step in (-1, 0, 1)
        }
        for size in sorted({1} | small):
            yield _named(plain.with_size(size), "small", str(size))
        sizes, split = boundary_sizes(watch, blocks) if self._facts.simulated else (sorted(BLIND_SIZES), None)
        row = "/".join(dict.fromkeys(plain.dtypes))
        cores = f"{split.cores} cores" if split and split.cores > 1 else "one core"
        seen = f"tiles of {split.tile} elements on {cores}" if split else "no tiles seen; sizes are guessed"
        self._rows_by_split.setdefault(seen, []).append(row)
        for size in sizes:
            yield _named(plain.with_size(size), "boundary", str(size))
        if self._can_be_inplace(plain):
            yield _named(replace(plain.with_size(sizes[-1]), inplace=True), "inplace", str(sizes[-1]))

    def _can_be_inplace(self, case: Case) -> bool:
        return self._operator.contract.inplace and case.dtypes[0] == case.dtypes[len(self._operator.inputs)]

    def _views(self, usual: Case) -> Iterator[Case]:
        written_input = bool({p.name for p in self._operator.inputs} & {p.name for p in self._operator.outputs})
        for layout in get_args(Layout):
            # Only the simulator promises negative strides, and no output can repeat its elements.
            if (layout == "reversed" and not self._facts.simulated) or (layout == "expanded" and written_input):
                continue
            yield _named(replace(usual, layout=layout), "view", layout)
            if self._can_be_inplace(usual) and layout != "expanded":
                yield _named(replace(usual, layout=layout, inplace=True), "inplace", layout)

    def _values(self, plain: Case) -> Iterator[Case]:
        dtypes = [
            numpy_dtype(dtype)
            for parameter, dtype in zip(self._operator.inputs, plain.dtypes, strict=False)
            if parameter.name in plain.shapes and parameter.name not in plain.values
        ]

        def sized(size: int) -> Case:
            return plain.with_size(min(size, 2**16)) if self._derives_shapes and plain.common_shape else plain

        yield _named(
            replace(sized(max(map(special_count, dtypes), default=1) ** len(dtypes)), data="special"), "special"
        )
        yield _named(replace(sized(2**15), data="wide"), "wide")
        if dtypes and dtypes[0].itemsize <= 2 and self._derives_shapes:
            yield _named(replace(sized(math.prod(256**dtype.itemsize for dtype in dtypes)), data="every"), "every")

    def _passing_through(self, plain: Case) -> Iterator[Case]:
        plain = replace(plain, data="wide", ranges={})
        for shape in ((), (0,), (MEDIUM,)):
            yield _named(plain.with_shape(shape), "passthrough", _text(shape))
        view = replace(plain.with_shape((37, 13)), layout="strided")
        yield _named(view, "passthrough", "strided")
        if self._operator.contract.inplace:
            yield _named(replace(view, inplace=True), "passthrough", "inplace")

    def _misuses(self, usual: Case) -> Iterator[Case]:
        operator = self._operator
        for inplace in (False, True) if operator.tensors and self._can_be_inplace(usual) else (False,):
            for name in pointer_arguments(operator, inplace):
                label = f"inplace_{name}" if inplace else name
                yield _named(replace(usual, misuse="null", argument=name, inplace=inplace), "null", label)
        for entry, types in handwritten_entries(self._subject.folder).items() if operator.handwritten_api else ():
            for name in (name for name, c_type in types.items() if "*" in c_type):
                yield _named(Case(usual.dtypes, misuse="null", argument=name, entry=entry), "null", f"{entry}_{name}")
        for parameter in operator.tensors:
            name = parameter.name
            if parameter.passing != "tensor" or parameter.presence == "optional":
                continue
            if foreign_dtype(operator, name):
                yield _named(replace(usual, misuse="dtype", argument=name), "mismatch", f"dtype_{name}")
            if name in usual.shapes:
                # A hand-written aclnn function may bring its inputs to one shape before the kernel sees them.
                tried = self._derives_shapes and len(usual.shapes) > 1 and not operator.handwritten_api
            else:
                tried = parameter in operator.outputs and self._operator.checks_shapes
            if tried:
                yield _named(replace(usual, misuse="shape", argument=name), "mismatch", f"shape_{name}")
        if usual.shapes:
            yield _named(replace(usual, misuse="rank"), "mismatch", "rank")

    def _huge(self, rows: list[Case]) -> Iterator[Case]:
        if not rows[0].common_shape:
            return
        for row in rows:
            for size in _TILED_SIZES:
                yield _named(replace(row.with_size(size), huge="tiling"), "huge", f"tiling_{size}")
        # The narrowest row leaves the most room in the chip's memory.
        row = min(rows, key=lambda row: sum(max(2, numpy_dtype(name).itemsize) for name in row.dtypes))
        if self._facts.simulated and self._ask(can_rehearse, row):
            signed, unsigned = _REHEARSED_SIZES
            for case in (row.with_size(signed), self._at(row, (unsigned // 2**16, 2**16))):
                yield _named(replace(case, huge="rehearsal"), "huge", _text(case.common_shape or ()))
        else:
            self.notes.append("at huge sizes only tiling was run, since the kernel cannot be rehearsed without data")


def _named(case: Case, family: str, label: str = "") -> Case:
    return replace(case, family=family, label=label)


def _text(shape: Shape) -> str:
    return "x".join(map(str, shape)) or "scalar"
