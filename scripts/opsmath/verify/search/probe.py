"""Taking a point through infershape and tiling alone, which costs microseconds."""

import ctypes
import math
import re
import struct
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from opsmath.calling.tensor import Array
from opsmath.cases.chip import simulating
from opsmath.cases.operands import dtypes_of
from opsmath.cases.subject import Bench
from opsmath.operator.model import Shape
from opsmath.verify.ending import is_plain_refusal
from opsmath.verify.search.space import MAX_ELEMENTS, Point, Space

# The outcomes of sim/trace/tiling_course.h.
FAR_BELOW, JUST_BELOW, EQUAL, JUST_ABOVE, FAR_ABOVE, EDGE, FLOAT_BELOW = range(7)
OUTCOMES = 16
_MAX_WORDS = 48
_FEATURE_BYTES = 24
_DETAILS = re.compile(r"\d|\(.*", re.DOTALL)


class _Tried(ctypes.Structure):  # sim/host/try_tiling.cpp
    _fields_ = (
        ("error", ctypes.c_char_p),
        *((name, ctypes.c_uint64) for name in ("blocks", "key", "output_elements", "steps")),
        ("data", ctypes.c_void_p),
        ("data_bytes", ctypes.c_uint64),
        ("features", ctypes.c_void_p),
        ("feature_count", ctypes.c_uint64),
    )


@dataclass(slots=True)
class Tiled:
    refused: bool
    fault: str  # what went wrong, other than a refusal
    elements: int  # of the largest input or output, or a matrix product's work
    blocks: int
    key: int
    data: bytes
    course: "array[int]"  # for each feature its id, and the two sides of its comparison
    steps: int  # blocks of host code

    @property
    def runs(self) -> bool:
        return not self.refused and not self.fault and self.blocks > 0

    @property
    def launch(self) -> tuple[int, int, bytes]:
        """All that the kernel learns of the call."""
        return self.blocks, self.key, self.data

    @property
    def ids(self) -> Array:
        """Of its features. They are small numbers."""
        return np.frombuffer(self.course, np.int64)[::3]

    def gap(self, place: int) -> int | None:
        """The difference of the sides of the comparison at this place, where that was least."""
        rows = (
            self.course[3 * at : 3 * at + 3]
            for at in (self.ids & -OUTCOMES == place * OUTCOMES).nonzero()[0].tolist()[::-1]
        )
        return min((left - right for feature, left, right in rows if feature % OUTCOMES != EDGE), key=abs, default=None)

    @property
    def words(self) -> "array[int]":
        """The first of the tiling data."""
        return array("I", self.data[: min(len(self.data) // 4, _MAX_WORDS) * 4])

    def comparisons(self) -> Iterator[tuple[int, int, int, int]]:
        """The place, the outcome and the two sides of each."""
        for feature, left, right in zip(self.course[::3], self.course[1::3], self.course[2::3], strict=True):
            if feature % OUTCOMES != EDGE:
                yield feature // OUTCOMES, feature % OUTCOMES, left, right


def as_real(bits: int) -> float:
    return float(struct.unpack("d", struct.pack("q", bits))[0])


class Probe:
    def __init__(self, bench: Bench, space: Space) -> None:
        operator, self._space = bench.operator, space
        bench.loaded.use()
        self._runtime = bench.loaded.runtime
        self._function = self._runtime.registry.opsim_try_tiling
        self._function.argtypes = ctypes.c_char_p, ctypes.c_uint64, ctypes.c_bool, ctypes.c_void_p, ctypes.c_void_p
        self._type, self._dtypes = operator.type.encode(), dtypes_of(operator, space.base)
        rows = [row for row in range(operator.row_count) if operator.dtypes_of_row(row) == space.base.dtypes]
        self._row = min(rows, key=lambda row: sum(p.formats[row] != "ND" for p in operator.tensors))
        self._tried = _Tried()
        self._infers = operator.infers_shape
        if self._infers and (usual := self.tile(space.origin)) and not usual.blocks:
            self._infers = False  # the cases say so if infershape is wrong, and tiling may still work

    def tile(self, point: Point) -> Tiled | None:
        """None for a call beyond any chip's memory."""
        shapes = self._space.shapes(point)
        elements = max((sum(map(math.prod, group)) for group in shapes.values()), default=1)
        if elements > MAX_ELEMENTS:
            return None
        kept: list[Any] = []
        words, tried = array("q", self._words(point, shapes, kept)), self._tried
        with simulating(point.chip):
            self._function(self._type, self._row, self._infers, words.buffer_info()[0], ctypes.addressof(tried))
        error = (tried.error or b"").decode(errors="replace")
        findings = self._runtime.take_host_findings()
        refused = is_plain_refusal(error) and not findings
        # The same for calls that fail in the same way.
        fault = f"{findings[0].rule} {findings[0].line}" if findings else _DETAILS.sub("", error)
        return Tiled(
            refused,
            "" if refused else fault,
            max(elements, tried.output_elements, self._space.product_work(point)),
            tried.blocks,
            tried.key,
            ctypes.string_at(tried.data, tried.data_bytes),
            array("q", ctypes.string_at(tried.features, _FEATURE_BYTES * tried.feature_count)),
            tried.steps,
        )

    def _words(self, point: Point, shapes: dict[str, list[Shape]], kept: list[Any]) -> list[int]:
        space, operator, words = self._space, self._space.operator, []
        values = list(space.values(point))
        given = {each.name: value for each, value in zip(space.settings, values, strict=True) if each.is_input}
        for parameter in operator.inputs:
            group, address = shapes.get(parameter.name, []), 0
            if parameter.name in given:
                held = np.array(given[parameter.name]).astype(self._dtypes[parameter.name])
                held = held if parameter.passing == "tensor" else np.atleast_1d(held)
                kept.append(np.resize(held, group[0]) if group else held)
                group, address = [kept[-1].shape], kept[-1].ctypes.data
            words += _tensors(group, address)
        for parameter in operator.outputs:
            count = point.listed if parameter.presence == "dynamic" else 1
            words += _tensors(shapes.get(parameter.name) or [() if self._infers else _widest(point, shapes)] * count)
        for attribute, value in zip(operator.attributes, values, strict=False):
            words += _attribute(value, "float" in attribute.kind)
        return words


@contextmanager
def probing(bench: Bench, space: Space) -> Iterator[Probe]:
    """Within it, a crash of host code is only that call's fault."""
    bench.loaded.runtime.contain_host_crashes(True)
    try:
        yield Probe(bench, space)
    finally:
        bench.loaded.runtime.contain_host_crashes(False)


def _widest(point: Point, shapes: dict[str, list[Shape]]) -> Shape:
    """The outputs' shape where nothing states it."""
    return point.axes if point.spreads else max((group[0] for group in shapes.values()), key=math.prod, default=())


def _tensors(shapes: list[Shape], address: int = 0) -> list[int]:
    words = [len(shapes)]
    for shape in shapes:
        words += (len(shape), *shape, address)
    return words


def _attribute(value: Any, real: bool) -> list[int]:
    if isinstance(value, str):
        return [len(value.encode()), *value.encode()]
    if isinstance(value, tuple):
        return [len(value), *(word for item in value for word in _attribute(item, real))]
    return list(struct.unpack("q", struct.pack("d", value))) if real else [int(value)]
