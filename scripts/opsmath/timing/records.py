"""What the simulator's replay is given and gives back. The layouts are those of sim/timing/plan.h and ledger.h."""

import enum

import numpy as np

from opsmath.trace import record_layout

_MOST_PIPES = 8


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
    # These change only the plans of the blocks and regions.
    IDLE_CORES = enum.auto()
    IMBALANCE = enum.auto()
    EXTRA_BLOCKS = enum.auto()
    L2_CROWDED = enum.auto()
    L2_BYPASSED = enum.auto()


STEP_MENDS = [mend for mend in Mend if mend < Mend.IDLE_CORES]


class Caching(enum.IntEnum):
    AS_TRACED = 0
    BYPASS_READS = 1
    ALWAYS = 2


FIGURES = """
    clock_mhz system_counter_mhz l2_bytes cache_line_bytes sync_all_us issue_cycles scalar_access_cycles
    operation_cycles division_cycles included_operations vector_start_cycles bank_groups bank_span_bytes
    read_write_conflict_cycles core_read_gb_s core_write_gb_s hbm_read_latency_us l2_read_latency_us write_latency_us
    hbm_peak_gb_s hbm_efficiency l2_read_gb_s l2_write_gb_s half_rate_copies absorbed_write_cost write_back_cost
    l2_keeps_all l2_keeps_none line_bytes min_copy_bytes misaligned_burst_bytes
"""
PIPE_PLAN = record_layout(f8="bytes_per_cycle", u8="stage")
BLOCK_PLAN = record_layout(f8="start starting cores", u8="first_chunk meetings auto_sync")
REGION_PLAN = record_layout(u8="address bytes alias caching")
PLAN = record_layout(
    f8=f"{FIGURES} footprint",
    u8="""pipes blocks regions pipe_count block_count region_count site_count copy_count core_count vector_pipe file
    warm mends stride bars_per_span""",
)

_BUSY = "busy", "f8", (_MOST_PIPES,)
SITE_ACCOUNT = np.dtype(
    [_BUSY, ("relief", "f8", (len(STEP_MENDS),)), *record_layout(u8="instructions read written bursts rough").descr]
)
BLOCK_ACCOUNT = np.dtype([_BUSY, *record_layout(f8="start end work").descr])
WAIT = record_layout(f8="time", u4="site pipe for_site for_pipe")
SPAN = record_layout(f8="start end busy", u4="block pipe site bars")
