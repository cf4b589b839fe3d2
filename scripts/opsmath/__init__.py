"""Write, check and ship Ascend C operators, with or without a CANN toolkit."""

import os
from typing import TYPE_CHECKING

from opsmath import torch as torch  # imports PyTorch only when it is used
from opsmath.base.version import VERSION

if TYPE_CHECKING:
    from opsmath.calling.package import Package

__all__ = ["load"]  # a * must not hide the real torch
__version__ = VERSION


def load(path: str | os.PathLike[str] | None = None) -> "Package":
    """A package whose operators take NumPy arrays: a vendor folder, an install root, or else the last build."""
    from opsmath.calling import package  # the command line starts faster without NumPy

    return package.load(path)
