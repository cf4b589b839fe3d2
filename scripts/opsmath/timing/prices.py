"""What each step of one block costs by itself, less the faults that the replay mends."""

from opsmath.timing.banks import BLOCK_BYTES, Banks, slowdown
from opsmath.timing.cube_unit import CubeUnit
from opsmath.timing.layout import CUBE, Side
from opsmath.timing.memory import Copy
from opsmath.timing.plan import Caching, Plan
from opsmath.timing.records import Mend
from opsmath.timing.register_unit import RegisterUnit
from opsmath.timing.rereads import ReadHistory
from opsmath.timing.steps import Step, Touch
from opsmath.timing.tally import Tally
from opsmath.trace import GLOBAL, READ, SCRATCH, UB

# A mend merges copies and vector instructions of less than the first size into ones of the second.
_SMALL_BYTES = 8 << 10
_MERGED_BYTES = 32 << 10
# So much plain C++ after an instruction is taken for the loop around it, which merging shortens too.
_MOST_LOOP_CYCLES = 256
_SCALAR_CACHE_LINES = 1 << 14
_SAMPLED_BURSTS = 16
_REPEAT_BYTES = 256


class Prices:
    """A line's first instruction pays its fixed costs in full, since no mend does without it."""

    def __init__(self, plan: Plan, side: Side, cores: float, tally: Tally) -> None:
        hardware = plan.hardware
        self._plan, self._hardware, self._cores, self._tally = plan, hardware, cores, tally
        self._core, self._clock_mhz = side.core, hardware.chip.clock_mhz
        self._working_pipe, self._is_mixed = side.working_pipe, plan.layout.is_mixed
        self._cube_unit = CubeUnit(hardware, tally, side.working_pipe) if side.name == CUBE else None
        span = hardware.bank_span_bytes // BLOCK_BYTES
        self._banks = Banks(hardware.bank_groups, span, hardware.read_write_conflict_cycles)
        self._register_unit = RegisterUnit(plan, tally) if hardware.registers else None
        self._sites_run: set[int] = set()
        self._global_ends: dict[int, int] = {}  # of each site's last copy
        self._local_begins: dict[int, int] = {}
        self._fixed_share = 1.0  # of the last instruction's fixed costs, that are left once it is merged with others
        self._included = hardware.included_operations  # in the cost of the next instruction, and not used up
        self._reads = ReadHistory()
        self.cached_lines: dict[tuple[int, int], int] = {}  # of the scalar unit, by region and place in its cache
        self.refills_one_place = False  # the last copy from global memory went where its line's copy before did
        self.latency = 0.0  # of the last instruction that stayed within the core

    def of_pipe_instruction(self, step: Step, touches: list[Touch]) -> tuple[float, float, Copy | None]:
        """Its time on the scalar unit, and either its time on its pipe or what it asks of the memory system."""
        self._included, self._fixed_share = self._hardware.included_operations, 1.0
        duration, copy, is_first = 0.0, None, step.site not in self._sites_run
        for touch in touches:
            if touch.space == GLOBAL:
                copy = self._of_copy(step, touch, touches, is_first)
                break
        else:
            if touches and self._cube_unit:
                duration, latency = self._cube_unit.of_local(step, touches)
                duration, self.latency = self._shared(duration), latency / max(self._cores, 1.0)
            elif touches and step.pipe == self._working_pipe:
                duration = self._of_vector(step, touches, is_first)
            elif touches:
                cycles = touches[0].bytes / self._core.pipes[step.pipe].bytes_per_cycle
                duration = self._shared(cycles / self._clock_mhz)
        self._sites_run.add(step.site)
        issue = self._hardware.issue_cycles * (1 if self._register_unit else step.hardware_steps) / self._clock_mhz
        return self._shared(issue * self._fixed_share), duration, copy

    def of_call(self, step: Step, touches: list[Touch]) -> tuple[float, list[tuple[float, Copy | None]]]:
        """As for an instruction, but a SIMT function has a part for each tensor that it reads or writes."""
        assert self._register_unit
        self._included, self._fixed_share = self._hardware.included_operations, 1.0
        start, cycles = self._register_unit.of_call(step, self._plan.functions.calls[step.flag - 1])
        is_first = step.site not in self._sites_run
        self._sites_run.add(step.site)
        if start and Mend.SHORT_VECTORS in self._plan.mends:
            self._merge(max((each.bytes for each in touches), default=0), is_first)
            self._tally.mends(Mend.SHORT_VECTORS, step.site, start * (1 - self._fixed_share))
        duration = self._vector_time(start, cycles, is_first)
        issue = self._shared(self._hardware.issue_cycles * self._fixed_share / self._clock_mhz)
        uses = [touch for touch in touches if touch.space == GLOBAL and touch.bytes]
        parts: list[tuple[float, Copy | None]] = []
        for use in uses:
            reads, share = use.kind == READ, use.bytes / sum(each.bytes for each in uses)
            (self._tally.read if reads else self._tally.written)[step.site] += use.bytes
            parts.append((0.0, Copy(use.owner, use.begin, use.end, use.bytes, 1, reads, False, 0, duration * share, 0)))
        return issue, parts or [(duration, None)]

    def of_scalar_instruction(self, step: Step, touches: list[Touch]) -> float:
        hardware = self._hardware
        self._included = hardware.included_operations
        if not touches:
            return self._shared(1 / self._clock_mhz)
        self._fixed_share = 1.0
        time = hardware.scalar_access_cycles / self._clock_mhz
        for touch in touches:
            if touch.space != UB and self._fetches(touch):
                time += hardware.l2_read_latency_us
        return 0.0 if self._tally.mends(Mend.SCALAR_WORK, step.site, time) else self._shared(time)

    def of_library_work(self, step: Step, touches: list[Touch]) -> float:
        time = self._cube_unit.of_library_work(step, touches) if self._cube_unit else 0.0
        return 0.0 if not time or self._tally.mends(Mend.API_WORK, step.site, time) else self._shared(time)

    def of_plain_code(self, step: Step) -> float:
        if step.flag == 1:
            cycles = step.repeats * self._hardware.division_cycles
        else:
            free = min(step.repeats, self._included)
            self._included -= free
            cycles = (step.repeats - free) * self._hardware.operation_cycles
        time = cycles / self._clock_mhz * (self._fixed_share if cycles <= _MOST_LOOP_CYCLES else 1)
        return 0.0 if self._tally.mends(Mend.SCALAR_WORK, step.site, time) else self._shared(time)

    def _shared(self, time: float) -> float:
        """Work on a step's data is shared among the cores of the block."""
        self._tally.work += time
        return time / self._cores

    def _of_copy(self, step: Step, touch: Touch, touches: list[Touch], is_first: bool) -> Copy | None:
        hardware, tally, region = self._hardware, self._tally, self._plan.regions[touch.owner]
        site, reads, begin, size = step.site, touch.kind == READ, touch.begin, touch.bytes
        (tally.read if reads else tally.written)[site] += size
        tally.bursts[site] += touch.runs
        for local in touches if reads else ():
            if local is not touch:
                self.refills_one_place = self._local_begins.get(site) == local.begin
                self._local_begins[site] = local.begin

        if not is_first and size < _SMALL_BYTES and tally.mends(Mend.SMALL_COPIES, site):
            self._fixed_share = size / _MERGED_BYTES
        # Merging joins the bursts of copies that follow each other in memory.
        continues = self._global_ends.get(site) == begin and touch.runs == 1
        self._global_ends[site] = touch.end
        misaligned = self._misaligned_bursts(touch) * hardware.misaligned_burst_bytes
        misaligned *= self._fixed_share if continues else 1
        if misaligned > 0 and tally.mends(Mend.MISALIGNMENT, site, misaligned):
            misaligned = 0.0
        # What the other kind of core hands over is new each time.
        may_be_known = reads and Mend.REREADS in self._plan.mends and not (region.is_written and self._is_mixed)
        if may_be_known and (known := self._reads.add(touch)):
            tally.mends(Mend.REREADS, site, known)
            begin, size = begin + known, size - known
            self._fixed_share *= size > 0
        if size == 0:
            return None

        wasted = max(misaligned, hardware.min_copy_bytes * self._fixed_share - size)
        link = size / ((hardware.core_read_gb_s if reads else hardware.core_write_gb_s) * 1e3)
        if self._cube_unit:
            link, of_short_rows = self._cube_unit.of_copy(step, touch, touches, size)
            wasted = max(wasted, of_short_rows)
        elif hardware.burst_cycles:
            # A copy that reorders its elements has more bursts than its ranges show.
            bursts = max(step.repeats * step.rough, *(each.runs for each in touches))
            link = max(link, hardware.cycles_us(hardware.burst_cycles * bursts))
        link = self._shared(link)
        latency_share = 1.0 if is_first else self._fixed_share / max(self._cores, 1.0)
        bypasses = region.caching is not Caching.ALWAYS and (
            bool(touch.bypass_l2) or (reads and region.caching is Caching.BYPASS_READS)
        )
        return Copy(touch.owner, begin, touch.end, size, touch.runs, reads, bypasses, wasted, link, latency_share)

    def _misaligned_bursts(self, copy: Touch) -> float:
        """How many of the copy's bursts, on average, reach into one line more than their length needs."""
        line, length = self._hardware.line_bytes, copy.bytes // copy.runs
        address, spare = self._plan.regions[copy.owner].address + copy.begin, -length % line
        if copy.runs == 1:
            return address % line > spare
        stride, sampled = (copy.end - copy.begin - length) // (copy.runs - 1), min(copy.runs, _SAMPLED_BURSTS)
        return sum((address + run * stride) % line > spare for run in range(sampled)) * copy.runs / sampled

    def _of_vector(self, step: Step, touches: list[Touch], is_first: bool) -> float:
        operands = [touch for touch in touches if touch.kind != SCRATCH]
        # A composite's operands say nothing about those of its hardware instructions.
        is_simple = step.hardware_steps == 1
        if self._register_unit:
            start, cycles = self._register_unit.of_instruction(step, operands)
        else:
            start = self._hardware.vector_start_cycles * step.hardware_steps
            cycles = step.repeats * step.cycles_per_repeat
            cycles += self._conflicts(step, operands, cycles) if is_simple else 0
        if Mend.SHORT_VECTORS in self._plan.mends:
            size, before = max((each.bytes for each in operands), default=0), start + cycles
            self._merge(size, is_first)
            # Masks that leave most lanes of each repeat idle are filled too.
            filled = size / max(1, step.repeats * _REPEAT_BYTES)
            cycles *= filled if is_simple and filled <= 0.5 and (not is_first or step.repeats > 1) else 1
            self._tally.mends(Mend.SHORT_VECTORS, step.site, before - start * self._fixed_share - cycles)
        return self._vector_time(start, cycles, is_first)

    def _conflicts(self, step: Step, operands: list[Touch], cycles: float) -> float:
        streams = [
            (each.begin // BLOCK_BYTES, each.block_stride, each.repeat_stride, each.bits, each.kind != READ)
            for each in operands
        ]
        conflicts = cycles * (slowdown(tuple(streams), step.repeats, self._banks) - 1)
        return conflicts if conflicts > 0 and not self._tally.mends(Mend.BANK_CONFLICTS, step.site, conflicts) else 0

    def _merge(self, size: int, is_first: bool) -> None:
        self._fixed_share = 1.0 if is_first or size >= _SMALL_BYTES else size / _MERGED_BYTES

    def _vector_time(self, start: float, cycles: float, is_first: bool) -> float:
        starting = start * self._fixed_share / self._clock_mhz
        return (starting if is_first else self._shared(starting)) + self._shared(cycles / self._clock_mhz)

    def _fetches(self, touch: Touch) -> bool:
        """Whether the scalar unit's cache lacks the line."""
        line = touch.begin // self._core.cache_line_bytes
        place = touch.owner, line % _SCALAR_CACHE_LINES
        lacks = self.cached_lines.get(place) != line
        self.cached_lines[place] = line
        return lacks
