"""The mends that a replay can be given, and the tables that it gives back."""

import enum

import numpy as np

from opsmath.trace import record_layout

MOST_PIPES = 16  # of all the kinds of core in a launch


class Mend(enum.IntFlag):
    """A fault that a replay can take out of a kernel. docs/timing-model.md says how each is."""

    SINGLE_BUFFERS = enum.auto()
    BARRIERS = enum.auto()
    NEEDLESS_WAITS = enum.auto()
    SCALAR_WAITS = enum.auto()
    MEETINGS = enum.auto()
    SMALL_COPIES = enum.auto()
    MISALIGNMENT = enum.auto()
    REREADS = enum.auto()
    BANK_CONFLICTS = enum.auto()
    SHORT_VECTORS = enum.auto()
    SCALAR_WORK = enum.auto()
    # Of a vector unit with registers, and of SIMT threads.
    UB_PASSES = enum.auto()
    LONG_CHAINS = enum.auto()
    SHORT_LOOPS = enum.auto()
    REGISTER_BARRIERS = enum.auto()
    SCATTERED_ACCESSES = enum.auto()
    MEMORY_LATENCY = enum.auto()
    SUBBANK_CONFLICTS = enum.auto()
    CONTENDED_ATOMICS = enum.auto()
    DIVERGENCE = enum.auto()
    THREAD_DIVISIONS = enum.auto()
    # Of cube cores.
    SHORT_ROWS = enum.auto()
    API_WORK = enum.auto()
    TAKING_TURNS = enum.auto()
    # These change only the plans of the blocks and regions.
    IDLE_CORES = enum.auto()
    IMBALANCE = enum.auto()
    EXTRA_BLOCKS = enum.auto()
    L2_CROWDED = enum.auto()
    L2_BYPASSED = enum.auto()


NO_MENDS = Mend(0)
STEP_MENDS = [mend for mend in Mend if mend < Mend.IDLE_CORES]

COUNTS = "instructions", "read", "written", "bursts"
# `relief` is how much each mend took out at the site, in a unit of its own.
_SITE_SUMS = record_layout(f8="scalar_time", u8=f"{' '.join(COUNTS)} rough mended_on_cubes")
SITE_ACCOUNT = np.dtype([("relief", "f8", (len(STEP_MENDS),)), *_SITE_SUMS.descr])
# `work` is the time that all the block's steps would take one by one, with no other core in the way.
BLOCK_ACCOUNT = np.dtype([("busy", "f8", (MOST_PIPES,)), *record_layout(f8="start end work").descr])
WAIT = record_layout(f8="time", u4="site pipe for_site for_pipe")
SPAN = record_layout(f8="start end busy", u4="block pipe site bars")
