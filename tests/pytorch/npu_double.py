"""Calls a package with npu tensors. A double of torch_npu keeps them in the simulator's memory, on its device 3.

The double shows that addresses, views, workspaces and streams reach aclnn. It says nothing of the real torch_npu.
"""

import contextlib
import ctypes
import sys
import types

import pytest
import torch
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

import opsmath
from opsmath.calling.runtime import DEVICE_TO_HOST, HOST_TO_DEVICE, Runtime

package = opsmath.load(sys.argv[1])
ops = opsmath.torch.register(package)
acl = package.runtime
assert not acl.simulated

_setup_privateuseone_for_python_backend("npu")
stream = ctypes.c_void_p()
assert acl.aclrtSetDevice(3) == acl.aclrtCreateStream(ctypes.byref(stream)) == 0
formats = {}
sys.modules["torch_npu"] = types.SimpleNamespace(
    get_npu_format=lambda tensor: formats.get(id(tensor), 2),
    npu=types.SimpleNamespace(
        device=contextlib.nullcontext, current_stream=lambda: types.SimpleNamespace(npu_stream=stream.value)
    ),
)


def view(storage, dtype, offset, shape, strides):
    tensor = torch._C._acc.create_empty_tensor((0,), dtype)
    keys = torch._C.DispatchKeySet(torch._C.DispatchKey.CPU)
    return torch.ops.aten.set_.source_Storage_storage_offset.redispatch(keys, tensor, storage, offset, shape, strides)


def allocate(size):
    address = ctypes.c_void_p()
    assert not size or acl.aclrtMalloc(ctypes.byref(address), size, 0) == 0
    return torch._C._construct_storage_from_data_pointer(address.value or 0, torch.device("npu", 0), size)


@torch.library.impl("aten::empty.memory_format", "PrivateUse1")
def empty(shape, dtype=None, **_):
    like = torch.empty(shape, dtype=dtype)
    return view(allocate(like.nbytes), like.dtype, 0, shape, like.stride())


def moved(tensor, direction):
    """With its whole storage."""
    source = tensor.untyped_storage()
    size = source.nbytes()
    target = allocate(size) if direction == HOST_TO_DEVICE else torch.UntypedStorage(size)
    assert acl.aclrtSynchronizeStream(stream) == 0
    assert acl.aclrtMemcpy(target.data_ptr(), size, source.data_ptr(), size, direction) == 0
    layout = tensor.storage_offset(), tensor.shape, tensor.stride()
    if direction == HOST_TO_DEVICE:
        return view(target, tensor.dtype, *layout)
    return torch.empty(0, dtype=tensor.dtype).set_(target, *layout)


def refuse(runtime, name, *arguments):
    raise AssertionError(f"opsmath called {name}, and should neither allocate, copy nor wait")


Runtime.call = refuse

whole = torch.linspace(-9, 9, 48).reshape(6, 8)
for x in (whole, whole.T[1:, ::2], whole[2].expand(3, 8), whole[1, 1], whole[:0], whole.bfloat16()[:, 3]):
    y = ops.floor(moved(x, HOST_TO_DEVICE))
    assert y.device.type == "npu"
    assert torch.equal(moved(y, DEVICE_TO_HOST), x.floor())

x, out = moved(whole[:, 1::2], HOST_TO_DEVICE), moved(torch.zeros(4, 6).T, HOST_TO_DEVICE)
ops.sleep(1000)
ops.floor(x, out=out)
ops.floor_(x)
assert torch.equal(moved(out, DEVICE_TO_HOST), whole[:, 1::2].floor())
whole[:, 1::2].floor_()
assert torch.equal(moved(x, DEVICE_TO_HOST).as_strided((6, 8), (8, 1), 0), whole)

device = ctypes.c_int()
assert (acl.aclrtGetDevice(ctypes.byref(device)), device.value) == (0, 3)
with pytest.raises(ValueError, match="built for a device, so floor takes npu tensors, not cpu"):
    ops.floor(whole)
formats[id(x)] = 29
with pytest.raises(ValueError, match="private format 29"):
    ops.floor(x)
print("passed")
