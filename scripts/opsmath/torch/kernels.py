"""What runs for a call: on CPU tensors, on npu tensors, and on fake ones. Each gives the outputs that it allocates."""

from collections.abc import Sequence
from typing import Any

import torch

from opsmath.base.errors import UsageError
from opsmath.calling.call import FORMATS
from opsmath.calling.tensor import Array, Tensor, numpy_dtype
from opsmath.cases.pytorch import as_arrays
from opsmath.operator.model import Shape
from opsmath.torch.call import Call, dtype_name
from opsmath.torch.sizes import output_sizes

_PLAIN_FORMATS = [FORMATS[name] for name in ("ND", "NCHW", "NHWC", "NCDHW", "NDHWC", "NC", "NCL")]


def run(call: Call) -> list[torch.Tensor]:
    loaded, device = call.loaded, call.device(_home(call))
    if device.type != _home(call):
        built_for = "the simulator" if loaded.runtime.simulated else "a device"
        raise ValueError(
            f"{loaded.vendor} is built for {built_for}, so {call.overload.name} takes {_home(call)} tensors, "
            f"not {device.type} tensors"
        )
    for tensor in call.tensors():
        if tensor.layout != torch.strided:
            raise TypeError(f"{call.overload.name} takes dense tensors, not {tensor.layout}")
    torch.autograd.graph.increment_version(call.tensors(written_only=True))
    return _simulate(call) if loaded.runtime.simulated else _queue(call, device)


def fake(call: Call) -> list[torch.Tensor]:
    if not call.overload.returned:
        return []
    dtypes: list[Any] = []

    def infer(shapes: tuple[Shape, ...]) -> list[Shape]:
        remaining = iter(shapes)
        operands, _ = call.plan(lambda tensor: Tensor.placeholder(next(remaining), dtype_name(tensor.dtype)))
        dtypes[:] = [operands[name].dtype for name in call.overload.returned]
        return [operands[name].shape for name in call.overload.returned]

    shapes = output_sizes(infer, [tensor.shape for tensor in call.tensors()])
    return [_empty(shape, dtype, call.device(_home(call))) for shape, dtype in zip(shapes, dtypes, strict=True)]


def _home(call: Call) -> str:
    return "cpu" if call.loaded.runtime.simulated else "npu"


def _empty(shape: Sequence[Any], dtype: Any, device: torch.device | str) -> torch.Tensor:
    """Real and fake outputs both come from here, so their strides agree."""
    return torch.empty(shape, dtype=getattr(torch, dtype.name), device=device)


def _simulate(call: Call) -> list[torch.Tensor]:
    inputs, out, keywords = call.arguments(_array)
    loaded, outputs = call.loaded, call.loaded.description.outputs
    result = loaded.inplace(*inputs, **keywords) if call.overload.inplace else loaded(*inputs, out=out, **keywords)
    tensors = []
    for output, array in zip(outputs, result if len(outputs) > 1 else [result], strict=False):
        if output.name in call.overload.returned:
            # Memory from NumPy would be neither resizable nor aligned as PyTorch expects.
            tensors.append(_empty(array.shape, array.dtype, "cpu"))
            as_arrays(tensors[-1])[...] = array
    return tensors


def _array(tensor: torch.Tensor) -> Array:
    dtype_name(tensor.dtype)  # refuses by name one that no operator has
    array: Array = as_arrays(tensor)
    return array


def _queue(call: Call, device: torch.device) -> list[torch.Tensor]:
    """On torch_npu's current stream, without waiting."""
    try:
        import torch_npu
    except ModuleNotFoundError:
        raise UsageError(
            f"{call.loaded.vendor} is built for a device, which PyTorch reaches through torch_npu"
        ) from None
    for tensor in call.tensors():
        if (code := int(torch_npu.get_npu_format(tensor))) not in _PLAIN_FORMATS:
            raise ValueError(
                f"{call.overload.name} got a tensor in the private format {code}; "
                f"convert it with torch_npu.npu_format_cast(tensor, {FORMATS['ND']})"
            )
    with torch_npu.npu.device(device):
        stream = torch_npu.npu.current_stream()
        operands, attributes = call.plan(_device_tensor)
        results = [_empty(operands[name].shape, operands[name].dtype, device) for name in call.overload.returned]
        operands |= dict(zip(call.overload.returned, map(_device_tensor, results), strict=True))
        prepared = call.loaded.prepare_operands(operands, attributes, call.overload.inplace)
        # The allocator hands this out again only to later work of the same stream.
        workspace = torch.empty(prepared.workspace_bytes, dtype=torch.uint8, device=device)
        # Reading the handle empties torch_npu's queue on the host, so that earlier operators come first.
        prepared.launch_on(stream.npu_stream, workspace.data_ptr())
    return results


def _device_tensor(tensor: torch.Tensor) -> Tensor:
    dtype, storage = numpy_dtype(dtype_name(tensor.dtype)), tensor.untyped_storage()
    view = tuple(tensor.shape), tensor.stride(), tensor.storage_offset()
    return Tensor(dtype, *view, storage.nbytes() // dtype.itemsize, storage.data_ptr())
