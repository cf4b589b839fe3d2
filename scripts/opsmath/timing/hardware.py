"""The figures of a chip that the model uses. sim/chips gives each one's meaning and source."""

from dataclasses import dataclass

from opsmath.chips import Chip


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
    bank_span_bytes: int
    read_write_conflict_cycles: float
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

    @classmethod
    def of(cls, chip: Chip) -> "Hardware":
        return cls(chip, **chip.timing)

    def start_us(self, block: int, blocks: int) -> float:
        """When a block that has work to do starts to fetch its code, if its core is free."""
        launched = max(block, min(blocks, self.chip.vector_cores) - 1)
        return self.launch_us + launched * self.block_launch_us + block * self.core_stagger_us

    def cycles_us(self, cycles: float) -> float:
        return cycles / self.chip.clock_mhz
