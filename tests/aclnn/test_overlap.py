"""Outputs that lie on inputs, with a kernel that cannot work in place: it reverses its input."""

import ctypes

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import opsmath
from opsmath.calling.call import CValues
from support.aclnn import INVALID, Library, storage_of
from support.cli import build
from support.tiny import tiny_operator


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("overlap")
    tiny_operator(folder / "math", "flip")
    return build("flip", workspace=folder)


@pytest.fixture(scope="module")
def flip(built):
    return Library(built)


def test_out_is_the_input(built):
    x = np.arange(40, dtype=np.float32)
    opsmath.load(built.tree).flip(x, out=x)
    assert x.tolist() == list(range(39, -1, -1))


@given(st.integers(0, 9), st.integers(0, 9), st.sampled_from([1, 2]), st.sampled_from([1, 2]))
@example(3, 3, 1, 1)
def test_any_overlap_gives_the_values_of_separate_tensors(flip, x_offset, out_offset, x_stride, out_stride):
    expected = np.arange(30, dtype=np.float32)
    x = flip.view(expected, [8], [x_stride], x_offset)
    out = flip.view(x, [8], [out_stride], out_offset)
    out.view_of(expected)[...] = x.view_of(expected)[::-1].copy()
    flip.run("aclnnFlip", x, out)
    np.testing.assert_array_equal(storage_of(out), expected)


@pytest.mark.parametrize("planned", [False, True])
def test_new_addresses_may_overlap_only_as_the_first_ones_did(flip, planned):
    owner, (x, other, moved) = CValues(flip.runtime), (flip.tensor(np.arange(8, dtype=np.float32)) for _ in range(3))
    tensors = [owner.convert("aclTensor", tensor) for tensor in (x, x if planned else other)]
    size, executor = ctypes.c_uint64(), ctypes.c_void_p()
    assert flip.functions.aclnnFlipGetWorkspaceSize(*tensors, ctypes.byref(size), ctypes.byref(executor)) == 0
    assert flip.meta.aclSetAclOpExecutorRepeatable(executor) == 0
    for index, tensor in enumerate(tensors):
        assert flip.meta.aclSetTensorAddr(executor, ctypes.c_size_t(index), tensor, ctypes.c_void_p(moved.address)) == 0
    workspace = flip.tensor(np.zeros(size.value + 1, np.uint8))
    status = flip.functions.aclnnFlip(
        ctypes.c_void_p(workspace.address), size, executor, ctypes.c_void_p(flip.runtime.stream.handle)
    )
    flip.runtime.stream.synchronize()
    if planned:
        assert (status, moved.download().tolist()) == (0, list(range(7, -1, -1)))
    else:
        assert (status, "an output overlaps another tensor" in flip.runtime.take_error()) == (INVALID, True)
    assert flip.meta.aclDestroyAclOpExecutor(executor) == 0


def test_two_outputs_on_the_same_bytes_are_refused(package):
    x, total = np.ones(4, np.float32), np.ones(4, np.float32)
    with pytest.raises(opsmath.calling.runtime.CallError, match=r"copies\w*\[0\] overlaps y"):
        opsmath.load(package.tree).mixed(
            x, None, [x], 1.0, [1.0], [1], total, default=1, out=(y := x.copy(), np.zeros(9, np.float32), [y])
        )
