"""How gdb shows tensors, queues and the 16-bit floats, and the methods of tensors that it can run by itself."""
# mypy: disable-error-code="import-untyped", allow-subclassing-any

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import gdb
import gdb.printing
import gdb.xmethod

from .cores import GLOBAL, Core, enumerator
from .elements import BFLOAT16, DTYPES, HALF, UNWRITTEN, Elements, bits_of, float16_text, spelling_of

_TENSOR = r"^AscendC::(Local|Global)Tensor<.*>$"
_NO_CORE = "outside a kernel, or in a program that was started before this extension was loaded"
_BUFFER_PREVIEW = 32  # elements; an operator's class holds many buffers


class Float16Printer:
    def __init__(self, value: gdb.Value) -> None:
        self._value = value

    def to_string(self) -> str:
        return float16_text(self._value.type.strip_typedefs().tag, int(self._value["bits"]))


class AddressPrinter:
    """For GM_ADDR, whose bytes gdb would show as text."""

    def __init__(self, core: Core, address: int) -> None:
        self._core, self._address = core, address

    @staticmethod
    def opsmath_addresses(value: gdb.Value) -> AddressPrinter | None:
        kind = value.type.strip_typedefs()
        if kind.code != gdb.TYPE_CODE_PTR or kind.target().strip_typedefs().name != "unsigned char":
            return None
        core = None if value.is_optimized_out else Core.selected()
        return AddressPrinter(core, int(value)) if core else None

    def to_string(self) -> str:
        for name, (begin, end) in self._core.regions():
            if begin <= self._address < end:
                return f"{self._address:#x} <{name}{f'+{self._address - begin}' * (self._address > begin)}>"
        return f"{self._address:#x}"


def _plain(value: gdb.Value) -> gdb.Value:
    indirect = value.type.strip_typedefs().code in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
    return value.referenced_value() if indirect else value


def _element_type(tensor: gdb.Type) -> gdb.Type:
    kind = tensor.strip_typedefs().template_argument(0).strip_typedefs().unqualified()
    return _element_type(kind) if str(kind).startswith("AscendC::TensorTrait<") else kind


class TensorPrinter:
    """gdb also shows variables whose constructor has yet to run, so nothing in the tensor can be trusted."""

    def __init__(self, tensor: gdb.Value) -> None:
        tensor = _plain(tensor)
        self._type = _element_type(tensor.type)
        is_global = "GlobalTensor" in tensor.type.strip_typedefs().tag.partition("<")[0]
        self._title = f"{'Global' if is_global else 'Local'}Tensor<{spelling_of(self._type)}>"
        self.elements: Elements | None = None
        core, space = Core.selected(), int(tensor["address"]["space"])
        if core is None:
            self._place = _NO_CORE
        elif is_global != (space == GLOBAL) or not (is_global or core.local_memory(space).end):
            self._place = "with no memory"
        else:
            self._place = (self._in_global_memory if is_global else self._in_local_memory)(core, tensor)

    def _in_local_memory(self, core: Core, tensor: gdb.Value) -> str:
        address, size = tensor["address"], int(tensor["bytes_"])
        space, start, owner = int(address["space"]), int(address["value"]), int(address["owner"])
        memory = core.local_memory(space)
        if start >= memory.end - memory.begin:
            return "outside its memory"
        count = min(size, memory.end - memory.begin - start) * 8 // bits_of(self._type)
        self.elements = Elements(core, space, start, count, self._type)
        place = f"in {enumerator(tensor['position_'])} at {start:#x}"
        if owner < len(core.buffers):
            buffer = core.buffers[owner]
            state = enumerator(buffer["state"])
            if state in ("Free", "Released") or int(buffer["lease"]) != int(address["lease"]):
                return f"{place}, freed"
            place += ", queued" * (state == "Queued")
        return place

    def _in_global_memory(self, core: Core, tensor: gdb.Value) -> str:
        """It reaches to the end of the kernel's argument, unless SetGlobalBuffer was told of less."""
        start, count, bits = int(tensor["address"]["value"]), int(tensor["size_"]), bits_of(self._type)
        place = f"at {start:#x}"
        if (owner := int(tensor["address"]["owner"])) < len(regions := core.regions()):
            name, extent = regions[owner]
            place = f"from element {(start - extent.begin) * 8 // bits} of '{name}'"
            if not extent.begin <= start < extent.end:
                return f"{place}, which has {(extent.end - extent.begin) * 8 // bits}"
            room = (extent.end - start) * 8 // bits
            count = min(count or room, room)
        self.elements = Elements(core, GLOBAL, start, count, self._type)
        return place

    def to_string(self) -> str:
        return f"{self._title} of {self.elements} {self._place}" if self.elements else f"{self._title} {self._place}"

    def children(self) -> Iterator[tuple[str, gdb.Value | str]]:
        return self.elements.children() if self.elements else iter(())

    def display_hint(self) -> str:
        return "array"


class QueuePrinter:
    """A buffer has no type of its own, so it is shown as what was last written to it."""

    def __init__(self, value: gdb.Value) -> None:
        self._name = re.sub(r"^AscendC::|<.*", "", value.type.strip_typedefs().tag)
        self._queue, self._core = value["queue"], Core.selected()
        self._indices = range(0)
        if self._core and self._core.has_given_memory_to(self._queue):
            first = int(self._queue["first"])
            self._indices = range(first, first + int(self._queue["count"]))

    def to_string(self) -> str:
        title = f"{self._name}<{enumerator(self._queue['position'])}>"
        if not self._core or not self._indices:
            return f"{title} {'with no memory' if self._core else _NO_CORE}"
        size = int(self._core.buffers[self._indices[0]]["bytes"])
        if not self._queue["isQueue"]:
            return f"{title} of {size} bytes"
        count, depth = len(self._indices), int(self._queue["depth"])
        return f"{title} of depth {depth} with {count} buffer{'s' * (count > 1)} of {size} bytes"

    def children(self) -> Iterator[tuple[str, str]]:
        for ordinal, index in enumerate(self._indices):
            assert self._core
            state = f"{self._state(self._core, index)}, " if self._queue["isQueue"] else ""
            yield f"[{ordinal}]", state + _contents(self._core, index)

    def _state(self, core: Core, index: int) -> str:
        state = enumerator(core.buffers[index]["state"]).lower()
        queued = [each for each in self._indices if enumerator(core.buffers[each]["state"]) == "Queued"]
        queued.sort(key=lambda each: int(core.bookings[each]["queuedAs"]))
        return f"{state} as number {queued.index(index) + 1}" if index in queued else state


def _contents(core: Core, index: int) -> str:
    buffer = core.buffers[index]
    spelling, known = DTYPES.get(core.dtype_of_buffer(index), DTYPES["Uint8"])
    kind = gdb.lookup_type(known)
    count = int(buffer["bytes"]) * 8 // bits_of(kind)
    elements = Elements(core, int(buffer["space"]), int(buffer["offset"]), count, kind)
    if elements.unwritten == [(0, count)]:
        return UNWRITTEN
    texts = [str(value) for _, value in islice(elements.children(), _BUFFER_PREVIEW + 1)]
    return f"{elements} of {spelling} {{{', '.join(texts[:_BUFFER_PREVIEW])}{'...' * (len(texts) > _BUFFER_PREVIEW)}}}"


def _get_value(tensor: gdb.Value, index: gdb.Value) -> gdb.Value:
    printer = TensorPrinter(tensor)
    if not printer.elements or not 0 <= int(index) < printer.elements.count:
        raise gdb.GdbError(f"there is no element {int(index)} in a {printer.to_string()}")
    if any(begin <= int(index) < end for begin, end in printer.elements.unwritten):
        gdb.write(f"Element {int(index)} is unwritten.\n")
    return printer.elements.value(int(index))


def _rest(tensor: gdb.Value, index: gdb.Value) -> gdb.Value:
    """As operator[]."""
    tensor = _plain(tensor)
    kind = tensor.type.strip_typedefs()
    skipped = int(index) * bits_of(_element_type(kind)) // 8
    image = bytearray(gdb.selected_inferior().read_memory(tensor.address, kind.sizeof))
    size = (tensor["size_"], -int(index)) if "size_" in kind else (tensor["bytes_"], -skipped)
    for field, change in ((tensor["address"]["value"], skipped), size):
        offset, width = int(field.address) - int(tensor.address), field.type.sizeof
        image[offset : offset + width] = max(0, int(field) + change).to_bytes(width, "little")
    return gdb.Value(bytes(image), kind)


class _Method(gdb.xmethod.XMethodWorker):
    def __init__(self, function: Callable[[gdb.Value, gdb.Value], gdb.Value]) -> None:
        self._function = function

    def get_arg_types(self) -> gdb.Type:
        return gdb.lookup_type("unsigned int")

    def __call__(self, tensor: gdb.Value, index: gdb.Value) -> gdb.Value:
        return self._function(tensor, index)


class _TensorMethods(gdb.xmethod.XMethodMatcher):
    """The kernel's own may not have been compiled, and its GetValue would count as an instruction."""

    def match(self, kind: gdb.Type, name: str) -> Any:
        function = {"GetValue": _get_value, "operator()": _get_value, "operator[]": _rest}.get(name)
        return _Method(function) if function and re.match(_TENSOR, kind.tag or "") else None


def install() -> None:
    printers = gdb.printing.RegexpCollectionPrettyPrinter("opsmath")
    printers.add_printer("tensors", _TENSOR, TensorPrinter)
    printers.add_printer("queues", r"^AscendC::(TQue|TQueBind|TBuf)<.*>$", QueuePrinter)
    printers.add_printer("float16", f"^({re.escape(HALF)}|{re.escape(BFLOAT16)})$", Float16Printer)
    gdb.printing.register_pretty_printer(None, printers)
    gdb.pretty_printers.append(AddressPrinter.opsmath_addresses)
    gdb.xmethod.register_xmethod_matcher(None, _TensorMethods("opsmath"))
