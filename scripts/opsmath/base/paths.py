"""Where the project's own files are, in a checkout and after `pip install`."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
_SHIPPED = PACKAGE / "share"

IN_CHECKOUT = not _SHIPPED.is_dir()

# Holds CMakeLists.txt, cmake/, common/, math/ and sim/.
ROOT = PACKAGE.parent.parent if IN_CHECKOUT else _SHIPPED


def python_path(inherited: str | None) -> str:
    """The PYTHONPATH with which another process finds this opsmath first."""
    return os.pathsep.join(filter(None, [str(PACKAGE.parent), inherited]))
