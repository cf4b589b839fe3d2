"""Driving the real gdb."""

import shutil

import pytest

needs_gdb = pytest.mark.skipif(not shutil.which("gdb"), reason="gdb is not installed")


def line_marked(source, mark):
    return next(number for number, text in enumerate(source.read_text().splitlines(), 1) if text.endswith(f"// {mark}"))


def stops_in(session):
    """What gdb printed from each of the simulator's stops to the next."""
    return session.split("\nStopped: ")[1:]
