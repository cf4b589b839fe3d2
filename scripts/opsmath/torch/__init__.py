"""A package's operators as PyTorch operators. See docs/pytorch.md."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from opsmath.calling.package import Package


def register(package: "Package | str | os.PathLike[str] | None" = None) -> Any:
    """Makes each operator `torch.ops.<vendor>_math.<op>`, and returns that namespace.

    `package` is what `opsmath.load` gives, or what it takes.
    """
    try:
        from opsmath.torch.library import define_package
    except ModuleNotFoundError as error:
        if error.name != "torch":
            raise
        message = "opsmath.torch needs PyTorch: install the extra opsmath[torch], with `pip install '.[torch]'`"
        raise ModuleNotFoundError(message, name="torch") from None
    from opsmath.calling.package import Package, load

    return define_package(package if isinstance(package, Package) else load(package))
