"""Counting a launch's steps without replaying them, to choose a sample that stands for the whole."""

import numpy as np
from numpy.typing import NDArray

from opsmath.timing.hardware import Hardware
from opsmath.timing.records import COUNTS
from opsmath.timing.steps import Steps
from opsmath.trace import GLOBAL, INSTRUCTION, READ, SCALAR, SCALAR_WORK, LaunchTrace

_MOST_DIFFERENCE = 0.02  # in how any count is spread over the sites


def census(steps: Steps) -> NDArray[np.float64]:
    """By site, a row for each of COUNTS, and then the cycles of repeats and the operations of plain C++."""
    sites = len(steps.launch.sites) + 1
    counts = np.zeros((len(COUNTS) + 2, sites))
    for block in range(len(steps.launch.blocks)):
        for (records, touches), _ in steps.batches(block):
            site, kind, repeats = records["site"].astype(np.intp), records["kind"], records["repeats"]
            copies = touches[touches["space"] == GLOBAL]
            copies = copies[records["pipe"][copies["step"]] != SCALAR]
            copy_site, reads = site[copies["step"]], copies["kind"] == READ
            columns = (
                (site, kind == INSTRUCTION),
                (copy_site, copies["bytes"] * reads),
                (copy_site, copies["bytes"] * ~reads),
                (copy_site, copies["runs"]),
                (site, repeats * records["cycles_per_repeat"]),
                (site, repeats * (kind == SCALAR_WORK)),
            )
            counts += [np.bincount(where, amounts, sites) for where, amounts in columns]
    return counts * steps.stride


def fair_sample(launch: LaunchTrace, hardware: Hardware, stride: int) -> tuple[Steps, NDArray[np.float64]]:
    """The stride is halved until the sample has the whole's mix of work. Also gives the whole's COUNTS, by site."""
    whole = census(Steps(launch, hardware, 1))
    allowed = _MOST_DIFFERENCE * whole.sum(axis=1)
    while stride > 1 and (np.abs(census(Steps(launch, hardware, stride)) - whole).sum(axis=1) > allowed).any():
        stride //= 2
    return Steps(launch, hardware, stride), whole[: len(COUNTS)]
