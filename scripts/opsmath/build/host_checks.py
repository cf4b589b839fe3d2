"""What it takes to link and load host code that was compiled with AddressSanitizer."""

import os
import resource
from collections.abc import Mapping
from functools import cache

from opsmath.base.errors import UsageError
from opsmath.base.tools import find_compiler, run_tool

WITHOUT_ADDRESSES = "host code ran without AddressSanitizer, which cannot start under `ulimit -v`"

_OPTIONS = {
    "verify_asan_link_order": 0,
    "detect_stack_use_after_return": 1,
    "quarantine_size_mb": 4,
    # Harmless in practice.
    **dict.fromkeys(("detect_leaks", "detect_odr_violation", "alloc_dealloc_mismatch", "new_delete_type_mismatch"), 0),
    # The simulator handles signals, and finds the line itself.
    **dict.fromkeys(("handle_segv", "handle_sigbus", "handle_sigfpe", "use_sigaltstack"), 0),
    **dict.fromkeys(("symbolize", "malloc_context_size"), 0),
}
_NAMES = ("LD_PRELOAD", "ASAN_OPTIONS")
_BEFORE = "OPSMATH_CALLERS_"


def can_check_addresses() -> bool:
    """AddressSanitizer reserves an eighth of all addresses."""
    return resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY


@cache
def compilers_library(name: str) -> str:
    compiler = find_compiler().path
    path = run_tool([compiler, f"-print-file-name={name}"]).output.strip()
    if not (os.path.isabs(path) and os.path.isfile(path)):
        package = name.removesuffix(".so")
        raise UsageError(
            f"{compiler} has no {name}, which the checks of host code need; install it (`dnf install {package}`)"
        )
    return path


def with_address_checks(environment: Mapping[str, str]) -> dict[str, str]:
    """The environment of a Python that can load such code.

    The C library comes first, so libasan serves only C++'s `new`, and what the operator's own code asks of it by
    name. As everybody's malloc, it would make NumPy four times slower. It must find the C++ library when it starts.
    """
    preload = environment.get("LD_PRELOAD", "")
    if "libasan" not in preload:  # as it is for a simulator that is itself sanitized
        cpp = os.path.realpath(compilers_library("libstdc++.so"))  # gdb looks for its printers from there
        preload = f"libc.so.6:{compilers_library('libasan.so')}:{cpp}:{preload}"
    options = ":".join(f"{name}={value}" for name, value in _OPTIONS.items())
    before = {_BEFORE + name: environment.get(name, "") for name in _NAMES}
    return {**environment, **before, "LD_PRELOAD": preload, "ASAN_OPTIONS": options}


def keep_checks_from_children() -> None:
    """Programs that this process starts, such as a compiler, get the settings from before `with_address_checks`."""
    for name in _NAMES:
        if (before := os.environ.pop(_BEFORE + name, None)) == "":
            del os.environ[name]
        elif before:
            os.environ[name] = before
