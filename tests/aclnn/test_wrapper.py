"""The generated wrapper's views, checks and messages, on Floor."""

import ctypes

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opsmath.calling.call import CValues
from opsmath.calling.tensor import Tensor
from support.aclnn import INVALID, NULL_POINTER, layouts, overlaps_itself, shapes, storage_of


def values(count, dtype=np.float32):
    return (np.arange(count) * 1.25 - 7).astype(dtype)


@settings(max_examples=300)
@given(st.data(), shapes, st.sampled_from([np.float32, np.int64]), st.booleans())
def test_any_two_views_give_numpys_result_and_touch_nothing_else(api, data, shape, dtype, one_storage):
    *x_layout, x_size = data.draw(layouts(shape))
    *out_layout, out_size = data.draw(layouts(shape))
    before = values(max(x_size, out_size), dtype)
    x = api.view(before, shape, *x_layout)
    out = api.view(x if one_storage else before, shape, *out_layout)
    if overlaps_itself(out):
        status, message = api.refusal("aclnnFloor", x, out)
        assert status == INVALID
        assert "out, with shape" in message
        assert "overlaps itself" in message
        return
    expected = before.copy()
    out.view_of(expected)[...] = np.floor(x.view_of(before))
    assert api.run("aclnnFloor", x, out) == (["Floor"] if dtype == np.float32 else [])
    np.testing.assert_array_equal(storage_of(out), expected)


@pytest.mark.parametrize(("strides", "offset"), [((3, 1), 2), ((1, 4), 0), ((-6, 2), 7), ((3, 2), 1)])
def test_in_place_changes_only_the_view(api, strides, offset):
    expected = values(14)
    view = api.view(expected, (2, 3), strides, offset)
    api.run("aclnnInplaceFloor", view)
    view.view_of(expected)[...] = np.floor(view.view_of(expected))
    np.testing.assert_array_equal(storage_of(view), expected)


def test_only_a_strided_or_partly_overlapping_output_needs_a_temporary(api):
    whole = api.tensor(values(4000))

    def workspace(x_offset, out_stride, out_offset):
        views = api.view(whole, [1000], [1], x_offset), api.view(whole, [1000], [out_stride], out_offset)
        return api.prepare("aclnnFloor", *views).workspace_bytes

    direct = workspace(0, 1, 1000)
    assert direct == workspace(3, 1, 1003) == workspace(5, 1, 5) == workspace(1001, 1, 1)
    assert workspace(0, 1, 999) == workspace(1, 1, 0) == workspace(0, 2, 1000) == direct + 4096


@pytest.mark.parametrize("dtype", [np.float32, np.int8])
def test_empty_tensors_succeed_without_a_launch_or_memory(api, dtype):
    empty = Tensor.placeholder((3, 0), dtype)
    assert api.prepare("aclnnFloor", empty, empty).workspace_bytes == 0
    assert api.run("aclnnFloor", empty, empty) == []


def like(shape=(2, 3), dtype=np.float32):
    return Tensor.placeholder(shape, dtype)


@pytest.mark.parametrize(
    ("x", "out", "message"),
    [
        (like(dtype=np.float64), like(), "self has dtype DT_DOUBLE; allowed: DT_FLOAT, DT_FLOAT16, DT_BF16, DT_INT8,"),
        (like(), like(dtype=np.float16), "out has dtype DT_FLOAT16; allowed with self of DT_FLOAT: DT_FLOAT"),
        (like(), like((3, 2)), "out has shape [3, 2]; allowed with self of shape [2, 3]: [2, 3]"),
        (like(()), like((1,)), "out has shape [1]; allowed with self of shape []: []"),
        (like((0,)), like((0, 1)), "out has shape [0, 1]; allowed with self of shape [0]: [0]"),
        (like(dtype=np.int8), like((6,), np.int8), "out has shape [6]; allowed with self of shape [2, 3]: [2, 3]"),
        (like((1,) * 9), like((1,) * 9), "self has rank 9; allowed: at most 8"),
        (like(), ("aclTensor", like(), "FRACTAL_NZ"), "out has the private format FRACTAL_NZ"),
        (Tensor(np.dtype("f4"), (2, 3), (3, 1), 1, 6), like(), "offset 1, reaches outside its storage of shape [6]"),
        (like(), Tensor(np.dtype("f4"), (2, 3), (-3, 1), 2, 9), "out, with shape [2, 3], strides [-3, 1]"),
        (Tensor(np.dtype("f4"), (2, 3), (2**62, 2**62), 0, 6), like(), "reaches outside its storage"),
    ],
)
def test_a_refusal_names_the_argument_what_came_and_what_is_allowed(api, x, out, message):
    status, report = api.refusal("aclnnFloor", x, out)
    assert status == INVALID
    assert report.startswith("aclnnFloorGetWorkspaceSize: ")
    assert message in report


def test_a_plain_format_other_than_nd_is_taken(api):
    x = api.tensor(values(4).reshape(1, 1, 2, 2))
    api.run("aclnnInplaceFloor", ("aclTensor", x, "NCHW"))
    np.testing.assert_array_equal(storage_of(x), np.floor(values(4)))


@pytest.mark.parametrize(("entry", "tensors"), [("aclnnFloor", ["self", "out"]), ("aclnnInplaceFloor", ["selfRef"])])
def test_each_null_pointer_is_named(api, entry, tensors):
    owner = CValues(api.runtime)
    arguments = {name: owner.convert("aclTensor", like()) for name in tensors}
    arguments |= {"workspaceSize": ctypes.byref(ctypes.c_uint64()), "executor": ctypes.byref(ctypes.c_void_p())}
    for name in arguments:
        assert getattr(api.functions, f"{entry}GetWorkspaceSize")(*(arguments | {name: None}).values()) == NULL_POINTER
        assert api.runtime.take_error() == f"{name} is null"
    assert getattr(api.functions, entry)(None, ctypes.c_uint64(), None, None) == NULL_POINTER
    assert api.runtime.take_error() == "executor is null"
