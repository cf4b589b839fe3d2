"""Tensors and executors as a C program holds them."""

import ctypes
import gc
from ctypes import POINTER, byref, c_int64, c_size_t, c_uint64, c_void_p

import numpy as np
import pytest

from opsmath.calling.call import CValues
from support.aclnn import INNER_NULL, INVALID, NULL_POINTER

VALUES = np.arange(12, dtype=np.float32) + 0.5


def dims(*numbers):
    return (c_int64 * len(numbers))(*numbers)


class Floor:
    """The first phase on a strided input, so that the executor has a workspace."""

    def __init__(self, api):
        self.api, self.owner = api, CValues(api.runtime)
        self.x, self.out = api.view(VALUES, [6], [2]), api.tensor(np.zeros(6, np.float32))
        self.tensors = [self.owner.convert("aclTensor", tensor) for tensor in (self.x, self.out)]
        self.size, self.executor = c_uint64(), c_void_p()
        assert api.functions.aclnnFloorGetWorkspaceSize(*self.tensors, byref(self.size), byref(self.executor)) == 0
        self.workspace = api.tensor(np.zeros(self.size.value, np.uint8))

    def run(self, **changes):
        given = {"workspace": c_void_p(self.workspace.address), "size": self.size} | changes
        status = self.api.functions.aclnnFloor(*given.values(), self.executor, c_void_p(self.api.runtime.stream.handle))
        self.api.runtime.stream.synchronize()
        return status


def test_the_second_phase_frees_the_executor_and_needs_no_tensor_handle(api):
    floor = Floor(api)
    del floor.owner
    assert floor.run() == 0
    np.testing.assert_array_equal(floor.out.download(), np.floor(VALUES[::2]))
    assert floor.run() == api.meta.aclDestroyAclOpExecutor(floor.executor) == INVALID
    assert "executor has been freed" in api.runtime.take_error()


def test_a_missing_or_short_workspace_is_refused(api):
    assert Floor(api).run(workspace=None) == NULL_POINTER
    assert "workspace is null" in api.runtime.take_error()
    assert Floor(api).run(size=c_uint64(8)) == INVALID
    assert "workspace has 8 bytes" in api.runtime.take_error()


def test_a_repeatable_executor_follows_new_addresses(api):
    floor = Floor(api)
    assert api.meta.aclSetAclOpExecutorRepeatable(floor.executor) == 0

    def move(function, index, which, tensor):
        return getattr(api.meta, function)(
            floor.executor, c_size_t(index), floor.tensors[which], c_void_p(tensor.address)
        )

    for factor, function, index in ((3, "aclSetOutputTensorAddr", 0), (-2, "AclSetTensorAddr", 1)):
        x, out = api.tensor(VALUES * factor), api.tensor(np.zeros(6, np.float32))
        assert move("aclSetInputTensorAddr", 0, 0, x) == move(function, index, 1, out) == floor.run() == 0
        np.testing.assert_array_equal(out.download(), np.floor(VALUES[::2] * factor))
    assert not floor.out.download().any()
    assert move("aclSetInputTensorAddr", 1, 0, x) == INVALID
    assert api.meta.aclSetAclOpExecutorRepeatable(None) == INNER_NULL
    assert api.meta.aclDestroyAclOpExecutor(floor.executor) == 0


def test_a_tensor_gives_back_what_it_was_made_with(api):
    tensor = c_void_p(api.runtime.aclCreateTensor(dims(2, 3), 2, 27, dims(1, 4), 5, 2, dims(40), 1, 4096))
    for function, expected in (("ViewShape", [2, 3]), ("ViewStrides", [1, 4]), ("StorageShape", [40])):
        numbers, count = POINTER(c_int64)(), c_uint64()
        assert getattr(api.meta, f"aclGet{function}")(tensor, byref(numbers), byref(count)) == 0
        assert numbers[: count.value] == expected
        ctypes.CDLL("libstdc++.so.6")._ZdaPv(numbers)  # delete[]
    for function, expected in (("ViewOffset", 5), ("DataType", 27), ("Format", 2), ("RawTensorAddr", 4096)):
        number = c_int64()
        assert getattr(api.meta, f"aclGet{function}")(tensor, byref(number)) == 0
        assert number.value == expected
        assert getattr(api.meta, f"aclGet{function}")(tensor, None) == NULL_POINTER
    members = c_void_p(api.runtime.aclCreateTensorList((c_void_p * 2)(tensor, tensor), 2))
    assert api.runtime.aclDestroyTensorList(members) == 0
    assert api.runtime.aclDestroyTensor(tensor) == INVALID
    assert "destroyed already, perhaps with a list" in api.runtime.take_error()


def storage_shape(api, tensor):
    numbers, count = POINTER(c_int64)(), c_uint64()
    assert api.meta.aclGetStorageShape(tensor, byref(numbers), byref(count)) == 0
    return numbers[: count.value]


def test_a_storage_that_is_left_out_is_a_scalar_which_only_a_strided_view_minds(api):
    def create(strides, rank):
        return c_void_p(api.runtime.aclCreateTensor(dims(4), 1, 0, strides, 0, 2, None, rank, memory.address))

    values = np.arange(8, dtype=np.float32) + 0.5
    memory, out = api.tensor(values), api.tensor(values[:4])
    assert not create(None, 1)
    assert "storageDims is null" in api.runtime.take_error()
    assert storage_shape(api, create(None, 0)) == []
    api.run("aclnnFloor", create(None, 0), out)
    assert out.download().tolist() == [0, 1, 2, 3]
    api.run("aclnnFloor", api.tensor(-values[:4]), create(None, 0))
    assert memory.download()[:5].tolist() == [-1, -2, -3, -4, 4.5]
    assert "outside its storage of shape []" in api.refusal("aclnnFloor", create(dims(2), 0), out)[1]


def test_init_tensor_keeps_what_it_is_not_given(api):
    tensor, address = c_void_p(api.runtime.aclCreateTensor(dims(6), 1, 0, None, 0, 2, dims(9), 1, 4096)), c_int64()
    none = c_uint64(0)
    assert api.meta.aclInitTensor(tensor, dims(2, 3), c_uint64(2), 1, None, none, 2, None, none, None) == 0
    assert api.meta.aclGetRawTensorAddr(tensor, byref(address)) == 0
    assert (storage_shape(api, tensor), address.value) == ([9], 4096)


@pytest.mark.parametrize(
    ("shape", "dtype", "offset", "message"),
    [
        ((2, -1), 0, 0, "viewDims is [2, -1]; no dimension may be negative"),
        ((1,) * 26, 0, 0, "viewDims has rank 26; allowed: at most 25"),
        ((2**40, 2**40), 0, 0, "at most 2^56 elements"),
        ((2,), 5, 0, "dataType is 5"),
        ((2,), 0, -1, "offset is -1"),
    ],
)
def test_an_impossible_tensor_is_null_with_a_message(api, shape, dtype, offset, message):
    assert api.runtime.aclCreateTensor(dims(*shape), len(shape), dtype, None, offset, 2, None, 0, None) is None
    assert message in api.runtime.take_error()


def test_calls_leave_no_memory_behind(api):
    class Heap(ctypes.Structure):
        _fields_ = (("before", c_size_t * 7), ("in_use", c_size_t), ("after", c_size_t * 2))

    heap = ctypes.CDLL(None).mallinfo2
    heap.restype = Heap
    x, out, wrong = api.view(VALUES, [6], [2]), api.view(VALUES, [6], [2]), api.tensor(VALUES)

    def in_use_after_calls():
        for _ in range(100):
            api.run("aclnnFloor", x, out)
            api.prepare("aclnnFloor", x, out)
            api.refusal("aclnnFloor", x, wrong)
        gc.collect()
        return heap().in_use

    settled = in_use_after_calls()
    assert in_use_after_calls() - settled < 100 * 500  # one tensor is larger than 500 bytes
