"""The arguments that PyTorch's dispatcher passes, as a call of a loaded operator."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch

from opsmath.base.dtypes import BY_NAME
from opsmath.calling.operator import LoadedOperator, items_of, mapped
from opsmath.calling.tensor import UNHELD_DTYPES
from opsmath.torch.schema import Argument, Overload

Convert = Callable[[torch.Tensor], Any]


def dtype_name(dtype: torch.dtype) -> str:
    name = str(dtype).removeprefix("torch.")
    if name not in BY_NAME or name in UNHELD_DTYPES:
        raise TypeError(f"tensors of {dtype} cannot be passed to an operator")
    return name


class Call:
    def __init__(
        self, loaded: LoadedOperator, overload: Overload, positional: Sequence[Any], named: Mapping[str, Any]
    ) -> None:
        self.loaded, self.overload = loaded, overload
        # The dispatcher leaves out what equals its default.
        given = dict(zip((argument.name for argument in overload.arguments), positional, strict=False)) | dict(named)
        self._values = {argument: mapped(given.get(argument.name), _plain) for argument in overload.arguments}

    def tensors(self, written_only: bool = False) -> list[torch.Tensor]:
        values = (value for argument, value in self._values.items() if argument.written or not written_only)
        return [item for value in values for item in items_of(value) if isinstance(item, torch.Tensor)]

    def device(self, default: str) -> torch.device:
        devices = {tensor.device for tensor in self.tensors()} or {torch.device(default)}
        if len(devices) > 1:
            names = " and ".join(sorted(map(str, devices)))
            raise ValueError(f"{self.overload.name} takes tensors on one device, and got some on {names}")
        return devices.pop()

    def arguments(self, convert: Convert) -> tuple[list[Any], Any, dict[str, Any]]:
        """The loaded operator's inputs, `out` and keywords. Tensors are converted in the order of `tensors`."""

        def converted(arguments: Sequence[Argument]) -> list[Any]:
            return [
                mapped(self._values[argument], lambda item: convert(item) if isinstance(item, torch.Tensor) else item)
                for argument in arguments
            ]

        inputs, outs = converted(self.overload.inputs), converted(self.overload.outs)
        keywords = {argument.source: self._values[argument] for argument in self.overload.attributes}
        return inputs, outs[0] if len(outs) == 1 else tuple(outs) or None, keywords

    def plan(self, convert: Convert) -> tuple[dict[str, Any], dict[str, Any]]:
        """As LoadedOperator.plan."""
        return self.loaded.plan(*self.arguments(convert), self.overload.inplace)


def _plain(value: Any) -> Any:
    """Infershape may read a scalar, so a symbolic one is fixed by a guard."""
    if isinstance(value, torch.dtype):
        return dtype_name(value)
    kind = {torch.SymInt: int, torch.SymFloat: float, torch.SymBool: bool}.get(type(value))
    return kind(value) if kind else value
