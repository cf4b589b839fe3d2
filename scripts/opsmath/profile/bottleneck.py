"""Naming what limits a launch. Each cause estimates the time that it costs, and the largest is told."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from opsmath.chips import GLOBAL_MEMORY
from opsmath.profile.summary import Summary
from opsmath.timing.banks import BLOCK_BYTES
from opsmath.timing.tasks import Task
from opsmath.trace import SCALAR, Site

# A cause that an author can remove is told, before the plain limit, from this share of the duration.
_WORTH_TELLING = 0.12


@dataclass(frozen=True)
class Bottleneck:
    kind: str
    sentence: str
    site: Site | None
    lost: float

    def __str__(self) -> str:
        place = f" ({self.site.name} at {self.site.file}:{self.site.line})" if self.site and self.site.file else ""
        return f"{self.sentence}{place}."


@dataclass(frozen=True)
class Cause:
    kind: str  # "small copies"
    sentence: str  # what is wrong, and what to change
    file: str  # empty if no line is to blame
    line: int
    saving_us: float  # if this alone were mended


def find_causes(summary: Summary) -> tuple[Cause, ...]:
    """All that cost 5% or more, the largest saving first."""
    faults = _faults(summary, _busiest(summary, *range(len(summary.pipes))), _busiest(summary, *_copy_pipes(summary)))
    return tuple(
        Cause(fault.kind, fault.sentence, *(fault.site or Site("", "", 0))[1:], float(fault.lost))
        for fault in sorted(faults, key=lambda fault: -fault.lost)
        if fault.lost >= 0.05 * summary.duration
    )


def find_bottleneck(summary: Summary) -> Bottleneck:
    working_line = _busiest(summary, *range(len(summary.pipes)))
    copying_line = _busiest(summary, *_copy_pipes(summary))
    worst = max(_faults(summary, working_line, copying_line), key=lambda cause: cause.lost, default=None)
    if worst and worst.lost >= _WORTH_TELLING * summary.duration:
        return worst
    return max(_limits(summary, working_line, copying_line), key=lambda cause: cause.lost)


def _copy_pipes(summary: Summary) -> list[int]:
    return [number for number, pipe in enumerate(summary.core.pipes) if pipe.unit == "copy"]


def _blame(costs: Iterable[tuple[Task, float]]) -> tuple[Site | None, float]:
    """The line that costs most, and the cost of all."""
    by_site: Counter[Site] = Counter()
    for task, cost in costs:
        by_site[task.site] += cost  # type: ignore[assignment]
    return max(by_site, key=by_site.__getitem__, default=None), sum(by_site.values())


def _busiest(summary: Summary, *pipes: int) -> Site | None:
    tasks = summary.timeline.graph.tasks
    return _blame((task, task.end - task.start) for task in tasks if task.pipe in pipes and task.site.file)[0]


def _faults(summary: Summary, working_line: Site | None, copying_line: Site | None) -> Iterator[Bottleneck]:
    timeline, hardware = summary.timeline, summary.timeline.hardware
    working = float(summary.core_times.max()) - summary.starting
    # Nothing done on the cores can win more than what lies above the roofline.
    slack = working - summary.roofline
    busy = summary.busy.mean(axis=0)

    site, misaligned = _blame((task, demand.misaligned) for task, demand in timeline.demands.items())
    line = hardware.line_bytes
    sentence = f"Copies straddle {line}-byte lines; start them on multiples of {line}"
    yield Bottleneck("misaligned copies", sentence, site, misaligned)

    site, lost = _blame((task, task.conflict) for task in timeline.graph.tasks)
    exposed = (
        min(lost / len(summary.core_times), slack)
        * min(1.0, 2 * busy[summary.core.vector_pipe] / max(working, 1e-9)) ** 2
    )
    half_the_groups = hardware.bank_groups // 2 * BLOCK_BYTES
    sentence = f"Operands meet in the same UB banks; move a buffer by {half_the_groups} bytes, or work in place"
    yield Bottleneck("bank conflicts", sentence, site, exposed)

    per_core = Counter((task.core, task.site) for task in timeline.demands)
    if max(per_core.values(), default=0) > 2:
        mean_bytes = sum(summary.bytes_moved) / len(timeline.demands)
        # The size at which a copy takes a core as long as its latency.
        enough = hardware.core_read_gb_s * 1e3 * hardware.hbm_read_latency_us / 16
        if mean_bytes < enough:
            sentence = f"Copies are small, {mean_bytes:.0f} bytes on average; move several KiB in each"
            sentence += f", and start them on multiples of {line}" if misaligned else ""
            yield Bottleneck(
                "small copies", sentence, copying_line, min(slack, max(busy[_copy_pipes(summary)], default=0.0))
            )
        elif _waits_for_own_buffer(summary):
            sentence = "Copying and computing take turns, as there is no double buffering; give each queue two buffers"
            sentence += ", with no PIPE_ALL barrier between tiles"
            busiest = max(busy[1:].max(), busy[SCALAR] - summary.starting)
            yield Bottleneck("no double buffering", sentence, copying_line, min(slack, working - busiest))

    cores = hardware.chip.vector_cores
    if summary.blocks < cores and timeline.demands:
        shared_out = max(working * summary.blocks / cores, summary.roofline)
        started = hardware.start_us(cores - 1, cores) - hardware.launch_us + hardware.hbm_read_latency_us
        sentence = f"Only {summary.blocks} of {cores} cores work; raise the block count in tiling"
        yield Bottleneck("idle cores", sentence, working_line, working - shared_out - started)

    sentence = f"Cores are idle while that of block {summary.core_times.argmax()} still works; deal the work evenly"
    lost = min(slack, float(summary.core_times.max() - summary.core_times.mean()))
    yield Bottleneck("unbalanced cores", sentence, working_line, lost)


def _waits_for_own_buffer(summary: Summary) -> bool:
    """Whether no core ever copies in while it computes."""
    inward = {summary.core.pipe_number(pipe) for source, _, pipe in summary.core.routes if source == GLOBAL_MEMORY}
    overlap = 0.0
    latest: dict[tuple[int, int], Task] = {}
    for task in summary.timeline.graph.tasks:
        if task.pipe in inward and (compute := latest.get((task.core, summary.core.vector_pipe))):
            overlap += task.start < compute.start
        latest[task.core, task.pipe] = task
    return overlap == 0


def _limits(summary: Summary, working_line: Site | None, copying_line: Site | None) -> Iterator[Bottleneck]:
    hardware = summary.timeline.hardware
    busy = summary.busy.max(axis=0)
    launch = hardware.start_us(summary.blocks - 1, summary.blocks) + summary.starting
    sentence = f"The launch is the limit, at {min(1.0, launch / summary.duration):.0%} of the time"
    sentence += "; the rest is little work, chiefly one line" if working_line else ""
    yield Bottleneck("launch", sentence, working_line, launch)
    copying, fraction = max(busy[_copy_pipes(summary)], default=0.0), summary.roofline / summary.duration
    sentence = f"Global memory is the limit, at {fraction:.0%} of its roofline"
    if summary.roofline < copying / 2:
        sentence = f"Copies are the limit, at only {fraction:.0%} of the memory roofline; keep more bytes in flight"
    yield Bottleneck("memory", sentence, copying_line, copying)
    # A saturated vector unit also stalls the copies, which then look as busy.
    vector = summary.core.vector_pipe
    yield Bottleneck(
        "vector", "The vector unit is the limit; use fewer passes", _busiest(summary, vector), busy[vector]
    )
    scalar = busy[SCALAR] - summary.starting
    site = _busiest(summary, SCALAR)
    advice = "; use vector instructions instead of single elements" if site and site.name.endswith("Value") else ""
    yield Bottleneck("scalar", f"The scalar unit is the limit{advice}", site, scalar)
