"""Calling aclnn functions argument by argument, below the checks of opsmath's Python interface."""

import ctypes
import dataclasses
import math

import numpy as np
import pytest
from hypothesis import strategies as st

from opsmath.calling.call import CValues, PreparedCall
from opsmath.calling.runtime import CallError, open_library, open_runtime
from opsmath.calling.tensor import Tensor

NULL_POINTER, INVALID, INNER_NULL = 161001, 161002, 561103


class Library:
    def __init__(self, build):
        self.runtime = open_runtime(build.toolkit / "lib64")
        self.functions = open_library(build.tree / "op_api/lib/libcust_opapi.so")
        self.meta = ctypes.CDLL("libnnopbase.so")
        self.runtime.attach()

    def tensor(self, array):
        return Tensor.upload(self.runtime, np.asarray(array))

    def view(self, storage, shape, strides, offset=0):
        """Of a tensor, or of an upload of the array."""
        whole = storage if isinstance(storage, Tensor) else self.tensor(storage)
        return dataclasses.replace(whole, shape=tuple(shape), strides=tuple(strides), offset=offset)

    def convert(self, values, argument):
        """Tensors and strings speak for themselves; anything else is a ctypes value or (C type, value[, format])."""
        if isinstance(argument, tuple):
            return values.convert(*argument)
        if isinstance(argument, Tensor | str):
            return values.convert("aclTensor" if isinstance(argument, Tensor) else "char", argument)
        return argument

    def prepare(self, entry, *arguments):
        values = CValues(self.runtime)
        converted = [self.convert(values, argument) for argument in arguments]
        return PreparedCall(self.runtime, self.functions, entry, converted, values)

    def run(self, entry, *arguments):
        """The operators whose kernels ran."""
        launches = self.prepare(entry, *arguments).run()
        assert not [finding for launch in launches for finding in launch.findings]
        return [launch.operator for launch in launches]

    def refusal(self, entry, *arguments):
        with pytest.raises(CallError) as caught:
            self.run(entry, *arguments)
        return caught.value.status, caught.value.report


def storage_of(tensor):
    return tensor.part(0, (tensor.storage,)).download()


shapes = st.lists(st.integers(1, 4), max_size=4).map(tuple)


@st.composite
def layouts(draw, shape):
    """Any strides, negative, zero and interleaved ones too: (strides, offset, elements of storage)."""
    if draw(st.booleans()):
        strides = [draw(st.integers(-7, 12)) for _ in shape]
    else:
        strides, reach = [0] * len(shape), draw(st.integers(1, 2))
        for axis in draw(st.permutations(range(len(shape)))):
            strides[axis] = reach * draw(st.sampled_from([1, 1, -1]))
            reach *= shape[axis] + draw(st.integers(0, 1))
    reaches = [stride * (length - 1) for stride, length in zip(strides, shape, strict=True)]
    offset = draw(st.integers(0, 3)) - sum(min(reach, 0) for reach in reaches)
    return strides, offset, offset + sum(max(reach, 0) for reach in reaches) + draw(st.integers(1, 3))


def overlaps_itself(view):
    offsets = view.view_of(np.arange(view.storage).astype(view.dtype))
    return len(np.unique(offsets)) < math.prod(view.shape)
