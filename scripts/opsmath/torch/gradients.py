"""An operator has no gradient until its user gives it one. Asking for it is an error, never a zero."""

from collections.abc import Callable
from typing import Any

import torch

from opsmath.calling.operator import mapped
from opsmath.torch.call import Call, dtype_name


def _raise_missing(gradients: list[torch.Tensor], name: str) -> torch.Tensor:
    raise RuntimeError(
        f"{name} has no backward formula; add one with torch.library.register_autograd, as docs/pytorch.md shows"
    )


# An operator, so that it raises when a backward pass runs, and not when torch.compile traces one just in case.
_missing = torch.library.custom_op(
    "opsmath::missing_gradient", _raise_missing, mutates_args=(), schema="(Tensor[] gradients, str name) -> Tensor"
)
_missing.register_fake(lambda gradients, name: gradients[0].new_empty(()))


def refuse_backward(defined: Any, name: str) -> None:
    """Until the user registers another formula."""

    def remember(ctx: Any, inputs: Any, output: Any, keyword_only_inputs: Any = None) -> None:
        ctx.kinds = [mapped(value, lambda item: torch.is_tensor(item) and (item.shape, item.dtype)) for value in inputs]

    def backward(ctx: Any, *gradients: torch.Tensor | None) -> Any:
        missing = _missing([gradient for gradient in gradients if gradient is not None], name)

        def stand_in(needed: Any, kind: Any) -> Any:
            if isinstance(needed, list):
                return list(map(stand_in, needed, kind))
            return missing.to(kind[1]).expand(kind[0]) if needed else None

        return tuple(map(stand_in, ctx.needs_input_grad, ctx.kinds))

    defined.register_autograd(backward, setup_context=remember)


def refuse_forward_mode(call: Call, name: str) -> None:
    """PyTorch drops the tangents before a custom operator sees them, and gives its results a tangent of zero."""
    if torch.autograd.forward_ad._current_level < 0 or not torch._C._is_fwd_grad_enabled():
        return
    given = [dtype_name(tensor.dtype) for tensor in call.tensors()]
    made = [dtype.name for output in call.loaded.description.outputs for dtype in output.dtypes]
    if all(any("float" in dtype or "complex" in dtype for dtype in side) for side in (given, made)):
        raise RuntimeError(f"{name} has no forward-mode derivative; wrap it in a torch.autograd.Function with a jvp")


def guard_writes(operator: Any, bind: Callable[[Any, Any], Call]) -> None:
    """Autograd knows nothing of what a custom operator overwrites, and would go on with that tensor's old history."""

    def guarded(*positional: Any, **named: Any) -> Any:
        if torch.is_grad_enabled() and any(tensor.requires_grad for tensor in bind(positional, named).tensors()):
            raise RuntimeError(
                f"{operator.name()} writes to its arguments, so none may require a gradient; "
                "call it under torch.no_grad(), or use a form that returns its result"
            )
        with torch._C._AutoDispatchBelowAutograd():
            return operator(*positional, **named)

    torch.library.impl(operator.name(), "Autograd", guarded)
