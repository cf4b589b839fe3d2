"""Defining a package's operators in PyTorch's dispatcher."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
import torch._functorch.config
import torch.compiler.config

from opsmath.base.errors import UsageError
from opsmath.build.project import short_digest
from opsmath.calling.operator import LoadedOperator
from opsmath.calling.package import Package
from opsmath.torch import gradients, kernels
from opsmath.torch.call import Call
from opsmath.torch.schema import Overload, identifier, overloads

_lock = threading.Lock()
_origins: dict[str, Path] = {}  # the package of each operator that is defined


def define_package(package: Package) -> Any:
    namespace = identifier(package.vendor.name)
    operators = {f"{namespace}::{identifier(name)}": loaded for name, loaded in package.items()}
    stamp = short_digest(package.version)
    with _lock:
        for name in operators:
            if _origins.get(name, package.vendor) != package.vendor:
                raise UsageError(
                    f"{name} is already registered from {_origins[name]}; "
                    f"to use {package.vendor} beside it, build that with another --vendor_name"
                )
        for name, loaded in operators.items():
            if name not in _origins:
                for overload in overloads(loaded.description):
                    _define(namespace, loaded, overload, stamp)
                _origins[name] = package.vendor
    return getattr(torch.ops, namespace)


def _define(namespace: str, loaded: LoadedOperator, overload: Overload, stamp: str) -> None:
    name = f"{namespace}::{overload.name}"

    def kernel(function: Callable[[Call], list[torch.Tensor]]) -> Callable[..., Any]:
        def called(*positional: Any, **named: Any) -> Any:
            call = Call(loaded, overload, positional, named)
            gradients.refuse_forward_mode(call, name)
            results = function(call)
            return tuple(results) if len(results) > 1 else next(iter(results), None)

        return called

    def fake(call: Call) -> list[torch.Tensor]:
        _avoid_stale_graphs(stamp)
        return kernels.fake(call)

    if overload.is_functional:
        # Of the ways to define an operator, only this lets the user replace its backward formula.
        defined = torch.library.custom_op(name, kernel(kernels.run), mutates_args=(), schema=overload.schema)
        gradients.refuse_backward(defined, name)
    else:
        torch.library.define(name, overload.schema, tags=[torch.Tag.pt2_compliant_tag])
        torch.library.register_kernel(name, None, kernel(kernels.run))
        packet, _, variant = overload.name.partition(".")
        operator = getattr(getattr(getattr(torch.ops, namespace), packet), variant or "default")
        if any(argument.written for argument in overload.arguments):
            gradients.guard_writes(operator, partial(Call, loaded, overload))
        else:
            torch.fx.node.has_side_effect(operator)  # or a compiler would drop the call
    torch.library.register_fake(name, kernel(fake))


def _avoid_stale_graphs(stamp: str) -> None:
    """torch.compile's caches on disk know an operator by name, not by its infershape or its backward formula.

    These settings belong to a thread, so they are made by the one that traces.
    """
    torch._functorch.config.enable_autograd_cache = False
    if stamp not in torch.compiler.config.cache_key_tag:
        torch.compiler.config.cache_key_tag += stamp
