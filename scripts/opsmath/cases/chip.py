"""Running a case on another simulated chip."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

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
