"""A task's golden.py, as the reference of an operator whose names may be others."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from opsmath.base.errors import UsageError
from opsmath.calling.tensor import Array, is_float
from opsmath.cases import pytorch
from opsmath.cases.cells import attribute_value
from opsmath.cases.reference import Input, Reference, run_file
from opsmath.cases.tasks.pairing import pairing_of
from opsmath.cases.tasks.proto import Task, read_task
from opsmath.operator.model import Operator


class PreparationError(UsageError):
    """A task's get_input has failed."""


@cache
def load_golden(path: Path) -> ModuleType:
    pytorch.keep_to_one_thread()
    return run_file(path)


def golden_function(task: Task, module: ModuleType) -> Callable[..., Any]:
    """The oracle, if there is one, is the same function without its roundings to narrow dtypes."""
    function: Callable[..., Any] = getattr(module, f"{task.function}_oracle", None) or getattr(module, task.function)
    return function


def keywords_of(task: Task, tensors: Mapping[str, Any], attributes: Mapping[str, Any]) -> dict[str, Any]:
    """What the functions of golden.py are called with. Both are under the task's names."""
    keywords = {tensor.name: tensors.get(tensor.name) for tensor in task.inputs}
    for attribute in task.attributes:
        value = attributes.get(attribute.name, attribute.default)
        # An OpDef has no None for a default, and says it with an empty string or list.
        if value is not None and (attribute.default is not None or attribute.required or value not in ("", ())):
            value = attribute_value(value, attribute)
            keywords[attribute.name] = list(value) if isinstance(value, tuple) else value
    return keywords


class _Adapter:
    """Takes an operator's inputs and attributes, as any reference does."""

    def __init__(self, task: Task, module: ModuleType, operator: Operator) -> None:
        self.task, self.module, self.pairing = task, module, pairing_of(task, operator)
        self._names = [parameter.name for parameter in operator.inputs]
        by_ours = {self.pairing.outputs[output.name]: output for output in task.outputs}
        self._outputs = [by_ours[parameter.name] for parameter in operator.outputs]

    def keywords(self, inputs: Sequence[Any], attributes: Mapping[str, Any]) -> dict[str, Any]:
        ours = dict(zip(self._names, inputs, strict=True))
        given = dict(attributes)
        for name in ours.keys() & self.pairing.attributes.values():
            if ours[name] is not None:
                given[name] = tuple(ours[name].reshape(-1).tolist())
        tensors = {theirs: ours[name] for theirs, name in self.pairing.inputs.items()}
        paired = {theirs: given[name] for theirs, name in self.pairing.attributes.items() if name in given}
        return keywords_of(self.task, tensors, paired)

    def __call__(self, /, *inputs: Any, **attributes: Any) -> Any:
        results = golden_function(self.task, self.module)(**self.keywords(inputs, attributes))
        if len(self._outputs) == 1:
            return results
        return [results[self.task.outputs.index(output)] for output in self._outputs]

    def alternative(
        self, index: int, inputs: Sequence[Input], attributes: Mapping[str, Any], actual: Array, wanted: Array
    ) -> Array:
        """Among equal elements, an index may point at any: in a scan at none ahead, and otherwise at none twice."""
        output = self._outputs[min(index, len(self._outputs) - 1)]
        if output.points_into is None:
            return wanted if output.compared else actual
        source, axis = map(self.keywords(inputs, attributes).__getitem__, output.points_into)
        source = np.atleast_1d(source.astype(np.float32) if is_float(source.dtype) and source.itemsize == 2 else source)
        shape = list(source.shape)
        shape[axis] = -1
        got, own = actual.reshape(shape), wanted.reshape(shape)
        valid = (got >= 0) & (got < source.shape[axis])
        if self.task.function.startswith("cum"):
            valid &= got <= np.indices(got.shape, sparse=True)[axis]
        else:
            valid &= np.diff(np.sort(got, axis), axis=axis).all(axis, keepdims=True)
        found, right = (np.take_along_axis(source, places, axis) for places in (np.where(valid, got, 0), own))
        equal = (found == right) | (np.isnan(found) & np.isnan(right))
        return np.where(valid & equal, got, own).reshape(wanted.shape)


def task_reference(task: Task, path: Path, operator: Operator) -> Reference:
    adapter = _Adapter(task, load_golden(path), operator)
    remarks = adapter.pairing.renamings
    for output in (each for each in task.outputs if not each.compared):
        remarks.append(
            f"{output.name} " + ("may point at any equal element" if output.points_into else "is not compared")
        )
    name = f"{golden_function(task, adapter.module).__name__} of {path.name}"
    return Reference(
        name + f" (the task's {'; '.join(remarks)})" * bool(remarks),
        adapter,
        tensors=True,
        keywords={ours: ours for ours in adapter.pairing.attributes.values()},
        alternative=adapter.alternative,
    )


def prepared(task: Task, module: ModuleType, keywords: Mapping[str, Any], seed: int) -> dict[str, Any]:
    """The task's inputs after its get_input. Both they and `keywords` hold arrays."""
    import torch

    torch.manual_seed(seed)
    results = module.get_input(**{name: pytorch.as_tensors(value) for name, value in keywords.items()})
    return dict(zip((tensor.name for tensor in task.inputs), pytorch.as_arrays(results), strict=False))


def prepared_inputs(
    golden: Path, operator: Operator, inputs: dict[str, Input], attributes: Mapping[str, Any], seed: int
) -> dict[str, Input]:
    try:
        adapter = _Adapter(read_task(golden.parent), load_golden(golden), operator)
        results = prepared(adapter.task, adapter.module, adapter.keywords(list(inputs.values()), attributes), seed)
    except MemoryError:
        raise
    except Exception as error:
        raise PreparationError(f"get_input of {golden} failed: {pytorch.cause_of(error)}") from None
    return inputs | {name: results[theirs] for theirs, name in adapter.pairing.inputs.items() if theirs in results}
