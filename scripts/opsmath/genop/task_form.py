"""Which schedule fits a task. Its golden function is tried, since a task's category says too little."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, Literal

import numpy as np

from opsmath.base.errors import UsageError
from opsmath.calling.tensor import Array, is_float, numpy_dtype
from opsmath.cases.data import make_values
from opsmath.cases.namesakes import AXIS_NAMES, namesakes
from opsmath.cases.reference import Reference
from opsmath.cases.tasks.calls import Call
from opsmath.cases.tasks.golden import golden_function, keywords_of, load_golden, prepared
from opsmath.cases.tasks.proto import Task
from opsmath.operator.model import Shape

Kind = Literal["elementwise", "axis", "reduce", "index_of_maximum", "index_of_minimum", "other"]

_SAMPLE = 61
_FEW_ELEMENTS = 1000
_PRODUCTS = ("mm", "bmm", "addmm", "baddbmm", "_int_mm", "convolution_backward", "mkldnn_rnn_layer")


@dataclass(frozen=True)
class Form:
    kind: Kind
    output_shapes: Mapping[str, tuple[Shape, ...]] = field(default_factory=dict)  # in the call that was tried


class _CubeError(Exception):
    pass


def axis_attribute(task: Task) -> str | None:
    return namesakes(AXIS_NAMES[:1], (attribute.name for attribute in task.attributes)).get(AXIS_NAMES[0])


def form_by_category(task: Task) -> Form:
    by_element = task.category in ("Elementwise", "Broadcast") and not axis_attribute(task)
    return Form("elementwise" if by_element else "other")


def telling_call(calls: Sequence[Call]) -> Call:
    """A small one in which lines and elements can be told apart."""

    def rank(call: Call) -> tuple[bool, bool, int]:
        shapes = [shape for name in call.shapes for shape in call.shapes_of(name)]
        numbers = [value for value in call.attributes.values() if isinstance(value, float)]
        plain = all(map(math.isfinite, [*numbers, *(end for ends in call.ranges.values() for end in ends)]))
        varied = all(ends[0] < ends[1] for ends in call.ranges.values())
        roomy = sum(length > 1 for length in shapes[0]) > 1 and math.prod(shapes[0]) >= _FEW_ELEMENTS
        return not (plain and varied), not roomy, sum(map(math.prod, shapes))

    return min(calls, key=rank)


def fits_all(form: Form, task: Task, calls: Sequence[Call]) -> bool:
    """Whether the other calls' shapes have that form too. A group norm of one group looks like a layer norm."""

    def fits(call: Call) -> bool:
        first, *others = (shape for name in call.shapes for shape in call.shapes_of(name))
        if form.kind == "elementwise":
            return all(
                len({*lengths} - {1}) < 2 for lengths in zip_longest(*map(reversed, (first, *others)), fillvalue=1)
            )
        axis: Any = call.attributes.get(axis_attribute(task) or "", -1)
        return all(shape == (first[axis:][:1] if form.kind == "axis" else first) for shape in others)

    return form.kind != "other" and all(map(fits, calls))


def form_by_trial(task: Task, call: Call, allows_cube: bool) -> Form:
    """Raises UsageError for a task that no template can stand for, and whatever golden.py raises."""
    trial = _Trial(task, call)
    inputs = trial.draw(seed=0)
    try:
        outputs = trial.run(inputs) if allows_cube else _run_without_cube(trial, inputs)
    except _CubeError as error:
        raise UsageError(
            f"the task {task.name} multiplies matrices (its golden function calls {error}), which --proto does not "
            "write. Start from --template=matmul without --proto, or add --template=plain for an empty vector kernel"
        ) from None
    shapes = [output.shape for output in outputs]
    if shapes != [output.shape for output in trial.run(trial.draw(seed=1))]:
        raise UsageError(
            f"the shape of an output of {task.name} depends on its inputs' values. That needs "
            "OutputShapeDependOnCompute and a hand-written aclnn function, which --genop does not write"
        )
    spare = len(shapes) - len(task.outputs)
    by_name = {each.name: tuple(shapes.pop(0) for _ in range(1 + spare * each.is_list)) for each in task.outputs}
    arrays = list(inputs.values())
    simple = len(outputs) == 1 and all(isinstance(each, np.ndarray) for each in arrays)
    return Form(trial.kind(arrays, outputs[0]) if simple else "other", by_name)


def _run_without_cube(trial: "_Trial", inputs: Mapping[str, Any]) -> list[Array]:
    from torch.utils._python_dispatch import TorchDispatchMode

    class Watch(TorchDispatchMode):  # type: ignore[misc]
        def __torch_dispatch__(self, function: Any, types: Any, arguments: Any = (), keywords: Any = None) -> Any:
            name = function.overloadpacket.__name__
            mixes_channels = name == "convolution" and arguments[1].shape[1] > 1
            if name in _PRODUCTS or "dot_product" in name or mixes_channels:
                raise _CubeError(name)
            return function(*arguments, **(keywords or {}))

    with Watch():
        return trial.run(inputs)


class _Trial:
    def __init__(self, task: Task, call: Call) -> None:
        self._task, self._call, self._module = task, call, load_golden(task.golden)
        self._function = golden_function(task, self._module)
        self._random = np.random.default_rng(0)

    def draw(self, seed: int) -> dict[str, Any]:
        call, inputs = self._call, {}
        for position, tensor in enumerate(each for each in self._task.inputs if each.name in call.shapes):
            dtype, ends = numpy_dtype(call.dtypes[tensor.name]), call.ranges[tensor.name]
            arrays = [
                make_values(dtype, shape, "ordinary", ends, seed, position) for shape in call.shapes_of(tensor.name)
            ]
            inputs[tensor.name] = arrays if tensor.is_list else arrays[0]
        if hasattr(self._module, "get_input"):
            inputs |= prepared(self._task, self._module, keywords_of(self._task, inputs, call.attributes), seed)
        return inputs

    def run(self, inputs: Mapping[str, Any], **attributes: Any) -> list[Array]:
        def function(*tensors: Any) -> Any:
            named = dict(zip(inputs, tensors, strict=True))
            return self._function(**keywords_of(self._task, named, {**self._call.attributes, **attributes}))

        return Reference("", function, tensors=True)(list(inputs.values()), {}, ())

    def kind(self, arrays: list[Array], output: Array) -> Kind:
        """Some elements, or some lines, must give alone what they gave in the whole."""
        axis_name = axis_attribute(self._task)
        if axis_name is None and self._is_elementwise(arrays, output):
            return "elementwise"
        first, *others = arrays
        axis: Any = self._call.attributes.get(axis_name or "", -1)
        if not isinstance(axis, int) or not first.ndim:
            return "other"
        length = first.shape[axis]
        chosen = self._random.integers(0, first.size // length, _SAMPLE)

        def lines(array: Array) -> Array:
            picked: Array = np.moveaxis(array, axis, -1).reshape(-1, length)[chosen]
            return picked

        along_last = {axis_name: -1} if axis_name else {}
        if output.shape == first.shape and all(other.shape == (length,) for other in others):
            return "axis" if self._gives([lines(first), *others], lines(output), along_last) else "other"
        if axis_name is None or output.size * length != first.size or any(x.shape != first.shape for x in others):
            return "other"
        wanted = output.reshape(-1)[chosen]
        if not self._gives(list(map(lines, arrays)), wanted, along_last):
            return "other"
        values = lines(first).astype(np.float64)
        if not others and not is_float(output.dtype) and np.array_equal(wanted, values.argmax(-1)):
            return "index_of_maximum"
        if not others and not is_float(output.dtype) and np.array_equal(wanted, values.argmin(-1)):
            return "index_of_minimum"
        return "reduce"

    def _is_elementwise(self, arrays: list[Array], output: Array) -> bool:
        try:
            whole = np.broadcast_arrays(*arrays)
        except ValueError:
            return False
        places = self._random.integers(0, output.size, _SAMPLE)
        return whole[0].shape == output.shape and self._gives([x.flat[places] for x in whole], output.flat[places], {})

    def _gives(self, arrays: list[Array], wanted: Array, attributes: Mapping[str, Any]) -> bool:
        try:
            (got,) = self.run(dict(zip(self._call.shapes, arrays, strict=True)), **attributes)
        except Exception:  # it does not take that rank
            return False
        return got.size == wanted.size and np.allclose(got.reshape(wanted.shape), wanted, 1e-5, 1e-9, equal_nan=True)
