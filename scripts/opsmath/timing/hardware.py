"""The figures of a chip that the model uses. sim/chips gives each one's meaning and source."""

import re
from dataclasses import dataclass

from opsmath.chips import Chip


@dataclass(frozen=True, eq=False)
class RegisterFigures:
    dual_issue: list[str]
    slower_on_integers: list[str]
    slow: list[str]
    slow_lanes: int
    single_issue: dict[str, float]
    loads: dict[str, float]
    stores: dict[str, float]
    queue_length: int
    latency_cycles: float
    loop_cycles: float
    integer_division_cycles: float
    emulating_instructions: float


@dataclass(frozen=True)
class ThreadFigures:
    schedulers: int
    start_cycles: float
    warp_start_cycles: float
    operation_cycles: float
    dependent_cycles: float
    division_operations: float
    library_operations: float
    plain_functions: str
    barrier_cycles: float
    global_latency_cycles: float
    request_cycles: float
    ub_turn_cycles: float
    ub_atomic_cycles: float
    answered_atomic_us: float
    merged_atomic_us: float

    def is_plain(self, function: str) -> bool:
        return bool(re.fullmatch(self.plain_functions, function, re.IGNORECASE))


@dataclass(frozen=True, eq=False)
class CubeFigures:
    multiply_add_bits_per_cycle: int
    product_start_cycles: float
    product_latency_cycles: float
    load_start_cycles: float
    load_latency_cycles: float
    bytes_per_cycle: dict[str, float]
    results_per_cycle: float
    read_bytes_per_cycle: float
    row_cycles: float
    least_row_bytes: float
    api_product_cycles: float
    api_copy_cycles: float


@dataclass(frozen=True)
class Hardware:
    chip: Chip
    launch_us: float
    block_launch_us: float
    core_start_us: float
    core_stagger_us: float
    sync_all_us: float
    issue_cycles: float
    scalar_access_cycles: float
    operation_cycles: float
    division_cycles: float
    included_operations: float
    vector_start_cycles: float
    bank_groups: int
    core_read_gb_s: float
    core_write_gb_s: float
    hbm_read_latency_us: float
    l2_read_latency_us: float
    write_latency_us: float
    hbm_peak_gb_s: float
    hbm_efficiency: float
    l2_read_gb_s: float
    l2_write_gb_s: float
    half_rate_copies: float
    absorbed_write_cost: float
    write_back_cost: float
    l2_keeps_all: float
    l2_keeps_none: float
    line_bytes: int
    min_copy_bytes: float
    misaligned_burst_bytes: float
    burst_cycles: float = 0
    # A vector unit works either on the UB or on registers.
    bank_span_bytes: int = 0
    read_write_conflict_cycles: float = 0
    registers: RegisterFigures | None = None
    threads: ThreadFigures | None = None
    cube: CubeFigures | None = None

    @classmethod
    def of(cls, chip: Chip) -> "Hardware":
        figures = dict(chip.timing)
        for part, record in ("registers", RegisterFigures), ("threads", ThreadFigures), ("cube", CubeFigures):
            if part in figures:
                figures[part] = record(**figures[part])
        return cls(chip, **figures)

    def start_us(self, block: int, blocks: int, at_once: int) -> float:
        """When a block that has work to do starts to fetch its code, if its core is free."""
        launched = max(block, min(blocks, at_once) - 1)
        return self.launch_us + launched * self.block_launch_us + block * self.core_stagger_us

    def cycles_us(self, cycles: float) -> float:
        return cycles / self.chip.clock_mhz
