"""What the instructions of a cube core cost, and how the unit flag lets the cube and the fixpipe overlap."""

from collections import deque
from typing import NamedTuple

from opsmath.timing.hardware import Hardware
from opsmath.timing.program import Program
from opsmath.timing.records import Mend
from opsmath.timing.steps import Step, Touch
from opsmath.timing.tally import Tally
from opsmath.trace import CUBE_MEMORIES, GLOBAL, L0C, READ, Products

_MOST_HANDOVERS = 16  # that are remembered, of each pipe
_RELEASES = 3  # the unit flag with which an instruction hands its blocks over


class CubeUnit:
    """Times are in µs."""

    def __init__(self, hardware: Hardware, tally: Tally, cube_pipe: int) -> None:
        assert hardware.cube
        self._figures, self._line, self._tally = hardware.cube, hardware.line_bytes, tally
        self._cycle, self._write_rate = hardware.cycles_us(1), hardware.core_write_gb_s * 1e3
        self._cube_pipe = cube_pipe
        self._rates = {CUBE_MEMORIES[name]: rate for name, rate in self._figures.bytes_per_cycle.items()}

    def of_local(self, step: Step, touches: list[Touch]) -> tuple[float, float]:
        """The time for which it holds its pipe, and the latency of its result, which the next may overlap."""
        figures, cycles = self._figures, float(step.repeats * step.cycles_per_repeat)
        if step.pipe == self._cube_pipe:
            return (cycles + figures.product_start_cycles) * self._cycle, figures.product_latency_cycles * self._cycle
        written = [each.bytes / self._rates[each.space] for each in touches if each.kind != READ]
        # A load that gathers the windows of a convolution says how much slower that is.
        cycles = max(cycles if step.cycles_per_repeat > 1 else 0, *written, self._draining(touches))
        cycles += figures.load_start_cycles * step.hardware_steps
        return cycles * self._cycle, figures.load_latency_cycles * self._cycle

    def of_copy(self, step: Step, copy: Touch, touches: list[Touch], size: int) -> tuple[float, float]:
        """The least time on the core's own link for `size` of the copy's bytes, and the bytes that short rows add."""
        figures, share = self._figures, size / copy.bytes
        if copy.kind != READ:
            return max(size / self._write_rate, self._draining(touches) * self._cycle), 0.0
        rows, short = max(step.repeats, copy.runs) * share, copy.runs * figures.least_row_bytes * share - size
        spared = rows - size / self._line
        if spared >= 1 and self._tally.mends(Mend.SHORT_ROWS, step.site, spared):
            rows, short = rows - spared, 0.0
        return (size / figures.read_bytes_per_cycle + rows * figures.row_cycles) * self._cycle, max(short, 0.0)

    def of_library_work(self, step: Step, touches: list[Touch]) -> float:
        """The scalar unit's, before an instruction that the Matmul API issues."""
        if step.pipe == self._cube_pipe:
            return self._figures.api_product_cycles * self._cycle
        return any(each.space == GLOBAL for each in touches) * self._figures.api_copy_cycles * self._cycle

    def _draining(self, touches: list[Touch]) -> float:
        results = sum(each.bytes * 8 / each.bits for each in touches if each.space == L0C)
        return results / self._figures.results_per_cycle


def peak_rate(products: Products, hardware: Hardware) -> float:
    """Multiply-adds of this kind in a µs, on all the cube cores of the chip."""
    assert hardware.cube
    each_cycle = hardware.cube.multiply_add_bits_per_cycle / products.bits / products.cycles_per_fractal
    return each_cycle * hardware.chip.clock_mhz * hardware.chip.cube_cores


class _Handover(NamedTuple):
    begin: int
    end: int
    started: int  # tasks
    ended: int


class UnitFlags:
    """With the flag, an instruction follows the other pipe's through L0C: it starts and ends no earlier than that."""

    def __init__(self, program: Program) -> None:
        self._program = program
        # Those of the fixpipe and of the cube, which the other has yet to follow.
        self._open: list[deque[_Handover]] = [deque(maxlen=_MOST_HANDOVERS) for _ in range(2)]
        self._followed: list[_Handover] = []
        self._started = 0

    def before(self, step: Step, results: Touch) -> None:
        writes = results.kind != READ
        others = self._open[not writes]
        self._followed = [each for each in others if each.begin < results.end and results.begin < each.end]
        for each in self._followed:
            self._program.add_wait(step.pipe, each.started)
            if results.begin <= each.begin and each.end <= results.end:
                others.remove(each)
        self._program.make_room()
        if step.unit_flag == _RELEASES:
            self._started = self._program.add_work(step.pipe, step.site, 0.0, None)

    def after(self, step: Step, results: Touch, task: int) -> None:
        if self._followed:
            self._program.add_wait(step.pipe, max(each.ended for each in self._followed))
        if step.unit_flag == _RELEASES:
            ended = max(task, self._program.last[step.pipe])
            self._open[results.kind != READ].append(_Handover(results.begin, results.end, self._started, ended))
