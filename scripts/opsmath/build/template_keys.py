"""The instances of a template kernel, from what its ASCENDC_TPL_ARGS_DECL and ASCENDC_TPL_SEL say."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from opsmath.base.dtypes import BY_CODE
from opsmath.base.errors import OpsmathError
from opsmath.build.kernel_types import KERNEL_TYPES, Cores
from opsmath.chips import Chip
from opsmath.operator.model import Operator, Parameter

MAX_INSTANCES = 65536
_KEY_BITS = 64
# By their codes in template_argument.h.
_KERNEL_TYPES = {0: "AIV_ONLY", 1: "AIC_ONLY", 4: "MIX_AIV_1_0", 5: "MIX_AIC_1_0", 6: "MIX_AIC_1_1", 7: "MIX_AIC_1_2"}
_KERNEL_TYPES |= {8: "AICORE", 9: "VECTORCORE", 10: "MIX_AICORE", 11: "MIX_VECTOR_CORE"}
_RANGE, _LIST = 0, 1
_INPUT_BIAS, _OUTPUT_BIAS = 100_000_000, 900_000_000


class Item(NamedTuple):
    """One macro of sim/include/tiling/template_argument.h. A list is an item too, which its members follow."""

    kind: str
    name: str
    values: tuple[int, ...]


@dataclass(frozen=True)
class Instance:
    key: int
    arguments: tuple[str, ...]  # C++ text
    tiling_struct: str | None = None
    cores: Cores | None = None  # if its selection has a kernel type


@dataclass(frozen=True)
class _Argument:
    kind: str
    name: str
    bits: int
    values: tuple[int, ...]
    tensor: int | None  # ASCENDC_TPL_INPUT or ASCENDC_TPL_OUTPUT: the argument is that tensor's dtype or format

    def field(self, value: int) -> int:
        if self.kind != "uint":
            return value
        if value not in self.values:
            raise OpsmathError(f"ASCENDC_TPL_SEL gives {self.name} the value {value}, which is not declared for it")
        return self.values.index(value)

    def text(self, value: int) -> str:
        return BY_CODE[value].kernel_type if self.kind == "datatype" else str(value)


def _lists(items: Sequence[Item]) -> tuple[list[Item] | None, list[list[Item]] | None]:
    """The last declaration, and the selections of the last ASCENDC_TPL_SEL."""
    declared: list[Item] | None = None
    selections: list[list[Item]] | None = None
    members: list[Item] = []
    for item in items:
        if item.kind == "declare":
            declared = members = []
        elif item.kind == "select":
            selections, members = [], []
        elif item.kind == "selection" and selections is not None:
            selections.append(members := [])
        else:
            members.append(item)
    return declared, selections


def template_instances(
    items: Sequence[Item], format_codes: Mapping[str, int], operator: Operator, row: int | None, chip: Chip
) -> list[Instance]:
    """The instances for one dtype row, or for all of them; none if the kernel is no template."""
    declared, selections = _lists(items)
    if declared is None:
        return []
    if selections is None:
        raise OpsmathError("the kernel has ASCENDC_TPL_ARGS_DECL but no ASCENDC_TPL_SEL")
    arguments = [_declared(*item) for item in declared]
    if sum(argument.bits for argument in arguments) > _KEY_BITS:
        raise OpsmathError(f"ASCENDC_TPL_ARGS_DECL declares more than the {_KEY_BITS} bits of a tiling key")
    rows = range(operator.row_count) if row is None else [row]
    allowed = {tuple(_value_in_row(argument, format_codes, operator, each) for argument in arguments) for each in rows}
    instances: dict[int, Instance] = {}
    for selection in selections:
        struct = next((name for kind, name, _ in selection if kind == "tiling_struct"), None)
        selectors = [item for item in selection if item.kind == "kernel_type"]
        types = {code: _cores_of(code, chip) for item in selectors for code in item.values}
        shared = [at for at, argument in enumerate(arguments) if any(argument.name == item.name for item in selectors)]
        for values in _combinations(arguments, selection):
            if any(all(fixed in (None, value) for fixed, value in zip(each, values, strict=True)) for each in allowed):
                instance = _instance(
                    arguments, values, struct, types[values[shared[0]]] if shared else next(iter(types.values()), None)
                )
                if instances.setdefault(instance.key, instance).arguments != instance.arguments:
                    raise OpsmathError(
                        f"two template instances have the key {instance.key}: "
                        "an ASCENDC_TPL_UINT_DECL has more values than its bit width can tell apart"
                    )
        if len(instances) > MAX_INSTANCES:
            raise OpsmathError(f"ASCENDC_TPL_SEL selects more than {MAX_INSTANCES} instances")
    return list(instances.values())


def _cores_of(code: int, chip: Chip) -> Cores:
    name = _KERNEL_TYPES.get(code, str(code))
    if name not in chip.kernel_types:
        raise OpsmathError(f"ASCENDC_TPL_{name} is not a kernel type of the {chip.family}")
    if name not in chip.runnable_kernel_types:
        raise OpsmathError(f"the simulator has no cube unit for the {chip.family}: ASCENDC_TPL_{name} is not supported")
    return KERNEL_TYPES[name]


def _instance(arguments: list[_Argument], values: tuple[int, ...], struct: str | None, cores: Cores | None) -> Instance:
    key = shift = 0
    for argument, value in zip(arguments, values, strict=True):
        key |= argument.field(value) << shift
        shift += argument.bits
    texts = tuple(argument.text(value) for argument, value in zip(arguments, values, strict=True))
    return Instance(key, texts, struct, cores)


def _combinations(arguments: list[_Argument], selection: list[Item]) -> Iterator[tuple[int, ...]]:
    chosen = {name: _unsigned(name, *values) if kind == "uint" else values for kind, name, values in selection}
    for argument in arguments:
        if argument.name not in chosen:
            raise OpsmathError(f"an ASCENDC_TPL_ARGS_SEL gives no values for {argument.name}")
    # Dtypes that the A2 lacks are there for other chips.
    choices = [
        [value for value in chosen[each.name] if each.kind != "datatype" or value in BY_CODE] for each in arguments
    ]
    if math.prod(map(len, choices)) > MAX_INSTANCES:
        raise OpsmathError(f"ASCENDC_TPL_SEL selects more than {MAX_INSTANCES} instances")
    return itertools.product(*choices)


def _declared(kind: str, name: str, values: tuple[int, ...]) -> _Argument:
    if kind == "uint":
        if not values:
            raise OpsmathError(f"the template argument {name} has no bit width")
        return _Argument(kind, name, values[0], _unsigned(name, *values[1:]), None)
    tensor = next((value for value in values if value >= _INPUT_BIAS), None)
    return _Argument(kind, name, 1 if kind == "flag" else 8, values, tensor)


def _unsigned(name: str, mode: int = _LIST, *words: int) -> tuple[int, ...]:
    """A list of values; or a count of ranges and their bounds, which in the mixed mode a list follows."""
    if mode == _LIST:
        return words
    end = 1 + 2 * words[0] if words else 1
    if len(words) < end:
        raise OpsmathError(f"the template argument {name} has fewer bounds than its count of ranges needs")
    bounds = list(zip(words[1:end:2], words[2:end:2], strict=True))
    if sum(last - first + 1 for first, last in bounds) > MAX_INSTANCES:
        raise OpsmathError(f"the template argument {name} has more than {MAX_INSTANCES} values")
    ranged = tuple(value for first, last in bounds for value in range(first, last + 1))
    return ranged if mode == _RANGE else ranged + words[end:]


def _value_in_row(argument: _Argument, format_codes: Mapping[str, int], operator: Operator, row: int) -> int | None:
    if argument.tensor is None:
        return None
    side, bias = (operator.outputs, _OUTPUT_BIAS) if argument.tensor >= _OUTPUT_BIAS else (operator.inputs, _INPUT_BIAS)
    if argument.tensor - bias >= len(side):
        raise OpsmathError(f"the template argument {argument.name} refers to a tensor that {operator.type} lacks")
    parameter: Parameter = side[argument.tensor - bias]
    if argument.kind == "format":
        return format_codes[parameter.formats[row]]
    return parameter.dtypes[row].code
