"""The state of a simulated core, read from the stopped program. sim/trace/debugger_view.cpp leads the way to it."""
# mypy: disable-error-code="import-untyped"

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import gdb

UB, GLOBAL = 1, 2  # of opsim::Space
_STACK_BYTES = 1 << 20


class Span(NamedTuple):
    begin: int
    end: int


def items(vector: gdb.Value) -> list[gdb.Value]:
    first, end = vector["_M_impl"]["_M_start"], vector["_M_impl"]["_M_finish"]
    return [first[index] for index in range(int(end - first))]


def _text(string: gdb.Value) -> str:
    return str(string["_M_dataplus"]["_M_p"].string())


def enumerator(value: gdb.Value) -> str:
    return str(value).rpartition("::")[2]


def _marks(range_map: gdb.Value, window: Span) -> Iterator[tuple[Span, int]]:
    """The entries that meet the window, cut to it, with their tags."""
    for chunk in items(range_map["chunks_"]):
        for entry in items(chunk):
            begin, end = int(entry["range"]["begin"]), int(entry["range"]["end"])
            if begin >= window.end:
                return
            if end > window.begin:
                yield Span(max(begin, window.begin), min(end, window.end)), int(entry["mark"]["tag"])


def _without(spans: list[Span], holes: list[Span]) -> list[Span]:
    for hole in holes:
        parts = ((Span(begin, min(end, hole.begin)), Span(max(begin, hole.end), end)) for begin, end in spans)
        spans = [part for pair in parts for part in pair if part.begin < part.end]
    return spans


class Core:
    def __init__(self, view: gdb.Value) -> None:
        self._view, self._core = view, view["core"].dereference()
        self.index, self.is_cube, self.name = int(view["index"]), bool(view["isCube"]), _text(view["name"])
        self.buffers = items(self._core["queues"]["buffers"])
        self.bookings = items(self._core["queues"]["bookings"])

    @staticmethod
    def selected() -> Core | None:
        """The one on whose stack the selected frame lies."""
        views = gdb.lookup_global_symbol("opsim_core_views")
        if views is None or not gdb.selected_thread():
            return None
        view, place = views.value(), int(gdb.selected_frame().read_register("sp"))
        while view and abs(int(view["stack"]) - place) > _STACK_BYTES:
            view = view["next"]
        return Core(view.dereference()) if view else None

    def local_memory(self, space: int) -> Span:
        """Where the simulator keeps it. Empty if the core has no such memory."""
        starts, sizes = self._core["memories_"]["starts_"], self._core["memories_"]["bytes_"]
        if space > starts.type.range()[1]:
            return Span(0, 0)
        return Span(int(starts[space]), int(starts[space]) + int(sizes[space]))

    def regions(self) -> list[tuple[str, Span]]:
        """The launch's parts of global memory, by the `owner` of an address."""
        return [
            (_text(each["name"]), Span(base := int(each["base"]), base + int(each["bytes"])))
            for each in items(self._core["launch_"]["regions"])
        ]

    def has_given_memory_to(self, queue: gdb.Value) -> bool:
        first, generation = int(queue["first"]), int(queue["generation"])
        in_use = first + int(queue["count"]) <= int(self._core["queues"]["slotsInUse"])
        return in_use and generation != 0 and int(self.bookings[first]["generation"]) == generation

    def dtype_of_buffer(self, index: int) -> str:
        """The name in opsim::DType as which it was last written."""
        dtypes = items(self._view["dtypes"])
        return enumerator(dtypes[index]) if index < len(dtypes) else "Undefined"

    def unwritten_bits(self, space: int, bits: Span) -> list[Span]:
        """Addresses are those of opsim::Address, times 8. The spans may overlap."""
        known = self._core["undefinedBits"]
        if not known["local"]:
            return []
        if space != GLOBAL:
            return [span for span, _ in _marks(known["local"][space], bits)]
        changes = list(_marks(known["changes"], bits))
        spans = _without([span for span, _ in _marks(known["global"], bits)], [span for span, _ in changes])
        spans += [span for span, tag in changes if tag != int(known["defined"])]
        unstored = _marks(self._view["unstored"], Span(bits.begin // 8, -(-bits.end // 8)))
        return spans + [Span(span.begin * 8, span.end * 8) for span, _ in unstored]
