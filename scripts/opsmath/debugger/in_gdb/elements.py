"""The elements of a tensor or a buffer, as values."""
# mypy: disable-error-code="import-untyped"

from __future__ import annotations

import math
import struct
from collections.abc import Iterator

import gdb

from .cores import GLOBAL, Core, Span

UNWRITTEN = "<unwritten>"
HALF, BFLOAT16 = (f"opsim::float16::Number<opsim::FloatFormat<{bits}> >" for bits in ("5, 10", "8, 7"))
_INT4 = "AscendC::int4b_t"
_FEWEST_REPEATS = 3

# By the names of opsim::DType: how a kernel spells it, and a type that gdb knows.
DTYPES = {
    "Float": ("float", "float"),
    "Double": ("double", "double"),
    "Half": ("half", HALF),
    "BFloat16": ("bfloat16_t", BFLOAT16),
    "Bool": ("bool", "bool"),
    "Int4": ("int4b_t", _INT4),
    **{
        f"{sign.title()}nt{bits}": (f"{sign}nt{bits}_t", f"{prefix}{name}")
        for bits, name in ((8, "char"), (16, "short"), (32, "int"), (64, "long"))
        for sign, prefix in (("i", "signed " * (bits == 8)), ("ui", "unsigned "))
    },
}


def float16_text(tag: str, bits: int) -> str:
    """The fewest digits that tell the number from its neighbours."""

    def value_of(bits: int) -> float:
        packed = struct.pack("<H", bits)
        return float(struct.unpack("<e", packed)[0] if tag == HALF else struct.unpack("<f", b"\0\0" + packed)[0])

    value = value_of(bits)
    if not math.isfinite(value) or (value.is_integer() and abs(value) < 1e6):
        return f"{value:g}"
    leeway = abs(value - value_of(bits - 1)) / 2
    return next(
        text for text in (f"{value:.{digits}g}" for digits in range(1, 10)) if abs(float(text) - value) < leeway
    )


class Elements:
    """`count` of them from an opsim::Address on, which must lie within their memory."""

    def __init__(self, core: Core, space: int, start: int, count: int, kind: gdb.Type) -> None:
        self.count, self._type = count, kind
        self._bits = bits = bits_of(kind)
        self._place = start + (0 if space == GLOBAL else core.local_memory(space).begin)
        self.unwritten: list[Span] = []  # of indices, in order and apart
        for begin, end in sorted(core.unwritten_bits(space, Span(start * 8, start * 8 + count * bits))):
            first, last = (begin - start * 8) // bits, min(count, -((start * 8 - end) // bits))
            if self.unwritten and first <= self.unwritten[-1].end:
                earlier = self.unwritten.pop()
                first, last = earlier.begin, max(last, earlier.end)
            self.unwritten.append(Span(first, last))

    def __str__(self) -> str:
        missing = sum(end - begin for begin, end in self.unwritten)
        return f"{self.count} element{'s' * (self.count != 1)}" + f" ({missing} unwritten)" * bool(missing)

    def value(self, index: int) -> gdb.Value:
        raw = gdb.selected_inferior().read_memory(self._place + index * self._bits // 8, self._type.sizeof)
        if self._bits == 4:
            return gdb.Value((bytes(raw)[0] >> index % 2 * 4 & 15 ^ 8) - 8)
        value = gdb.Value(raw, self._type)
        return gdb.Value(int(value)) if self._bits == 8 and "char" in str(self._type) else value

    def children(self) -> Iterator[tuple[str, gdb.Value | str]]:
        """Lazily, since gdb stops asking at its limit of `print elements`."""
        done = 0
        for begin, end in [*self.unwritten, Span(self.count, self.count)]:
            yield from ((f"[{index}]", self.value(index)) for index in range(done, begin))
            if end - begin >= _FEWEST_REPEATS:
                yield f"[{begin}..{end - 1}]", f"{UNWRITTEN} <repeats {end - begin} times>"
            else:
                yield from ((f"[{index}]", UNWRITTEN) for index in range(begin, end))
            done = end


def bits_of(kind: gdb.Type) -> int:
    return 4 if kind.tag == _INT4 else int(kind.sizeof) * 8


def spelling_of(kind: gdb.Type) -> str:
    return next((spelling for spelling, known in DTYPES.values() if known == str(kind)), str(kind))
