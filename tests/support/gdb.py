"""Driving the real gdb."""

import shutil

import pytest

needs_gdb = pytest.mark.skipif(not shutil.which("gdb"), reason="gdb is not installed")


def stops_in(session):
    """What gdb printed from each of the simulator's stops to the next."""
    return session.split("\nStopped: ")[1:]
