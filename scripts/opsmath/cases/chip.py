"""Running a case on another simulated chip, or on part of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from opsmath.calling.runtime import Runtime

_VARIABLE = "OPSMATH_SIM_CHIP"  # the simulator reads it at every call


def simulated_chip() -> str:
    """In a process that runs cases."""
    return os.environ[_VARIABLE]


@contextmanager
def simulating(chip: str | None) -> Iterator[None]:
    if chip is None:
        yield
        return
    usual, os.environ[_VARIABLE] = os.environ.get(_VARIABLE, ""), chip
    try:
        yield
    finally:
        os.environ[_VARIABLE] = usual


@contextmanager
def showing_cores(runtime: Runtime, count: int) -> Iterator[None]:
    """Tiling sees only so many vector cores; with 0, or on a device, it sees all."""
    if not (count and runtime.simulated):
        yield
        return
    runtime.registry.opsim_show_cores(count)
    try:
        yield
    finally:
        runtime.registry.opsim_show_cores(0)
