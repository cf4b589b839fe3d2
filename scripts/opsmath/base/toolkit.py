"""Finding the CANN toolkit at ASCEND_HOME_PATH."""

import os
import platform
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from opsmath.base.errors import UsageError

BackendName = Literal["sim", "cann"]

MIN_VERSION = (9, 0)

_HOST = f"{platform.machine()}-linux"
_COMPILERS = ("compiler", "bin/bisheng", "bin/ccec", "*-linux/tikcpp")
_VERSION_FILES = ("compiler/version.info", f"{_HOST}/ascend_toolkit_install.info")
_CMAKE_PACKAGES = tuple(
    f"{folder}/{name}"
    for folder in ("lib64/cmake", f"{_HOST}/lib64/cmake", f"{_HOST}/tikcpp/ascendc_kernel_cmake")
    for name in ("asc-config.cmake", "ASCConfig.cmake")
)
# CANN deprecates the second, and a program may not have both.
_BUILT_IN_OPERATORS = ("lib64/libopapi_math.so", "lib64/libopapi.so")
_NEEDED = "--backend=cann needs CANN {}.{} or later at ASCEND_HOME_PATH".format(*MIN_VERSION)


@dataclass(frozen=True)
class Toolkit:
    home: Path
    version: str
    cmake_package: Path  # the file that find_package(ASC) loads
    built_in_operators: Path  # the library with l0op::Contiguous and l0op::ViewCopy


def has_toolkit() -> bool:
    """Whether ASCEND_HOME_PATH is a real toolkit, of whatever version."""
    home = os.environ.get("ASCEND_HOME_PATH")
    if not home or Path(home, "lib64", "libopsim.so").exists():  # a simulator package, or the folder of --env
        return False
    return any(any(Path(home).glob(pattern)) for pattern in _COMPILERS)


def find_toolkit() -> Toolkit:
    if not (named := os.environ.get("ASCEND_HOME_PATH")):
        raise UsageError(f"{_NEEDED}, which is not set; source the toolkit's set_env.sh")
    home = Path(os.path.abspath(named))
    if not home.is_dir():
        raise UsageError(f"{_NEEDED}, but {home} is not a folder")
    if not has_toolkit():
        raise _lacks(home, "kernel compiler", _COMPILERS)
    version_file = _find(home, "version file", _VERSION_FILES)
    # Before 8.5, Version counts the compiler's own releases, and the higher version_dir those of CANN.
    versions = re.findall(r"(?im)^\W*version(?:_dir)? *=\W*((\d+)\.(\d+)[\w.-]*)", version_file.read_text("latin-1"))
    if not versions:
        raise UsageError(f"{_NEEDED}, but {version_file} has no line Version=MAJOR.MINOR")
    number, version = max(((int(major), int(minor)), text) for text, major, minor in versions)
    if number < MIN_VERSION:
        raise UsageError(f"{_NEEDED}, but {version_file} says {version}")
    package = _find(home, "CMake package ASC", _CMAKE_PACKAGES)
    return Toolkit(
        home, version, package, _find(home, "operator library (from CANN's ops package)", _BUILT_IN_OPERATORS)
    )


def _find(home: Path, what: str, places: Sequence[str]) -> Path:
    for place in places:
        if (home / place).is_file():
            return home / place
    raise _lacks(home, what, places)


def _lacks(home: Path, what: str, places: Sequence[str]) -> UsageError:
    return UsageError(f"{_NEEDED}, but {home} has no {what}; looked for {', '.join(places)}")


def default_backend() -> BackendName:
    return "cann" if has_toolkit() else "sim"
