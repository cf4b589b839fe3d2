"""What one run of `--profile` found."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from opsmath.calling.finding import Finding
from opsmath.profile.bottleneck import Bottleneck, find_bottleneck
from opsmath.profile.causes import WORTH_TELLING, Cause, find_causes
from opsmath.profile.lines import LineCost, lines_of
from opsmath.profile.places import PLAIN_CODE
from opsmath.profile.spans import Span, spans_of
from opsmath.profile.summary import Summary
from opsmath.timing.accuracy import SAMPLING_ERROR, model_note
from opsmath.trace import Manner

_PARTLY_CHECKED = "In so large a call only operands are checked, not races or uninitialized data as in --verify."


class SweepPoint(NamedTuple):
    elements: int
    duration: float
    roofline: float


@dataclass(frozen=True)
class Profile:
    case: str  # "x: float16[1024, 1024]"
    warm: bool
    summary: Summary
    sweep: tuple[SweepPoint, ...] = ()
    findings: tuple[Finding, ...] = ()
    advice: str = ""  # on those findings
    printed: str = ""  # by the kernel

    @property
    def operator(self) -> str:
        return self.summary.timeline.operator

    @property
    def title(self) -> str:
        chip = self.summary.timeline.hardware.chip.name
        return f"{self.operator}({self.case}) on a modelled {chip}, L2 {'warm' if self.warm else 'cold'}"

    @property
    def fully_checked(self) -> bool:
        """Whether every check of the sanitizer watched the call."""
        return self.summary.timeline.launch.manner == Manner.CHECKED

    @property
    def sampling(self) -> str:
        """Empty if every step was replayed."""
        stride = self.summary.timeline.stride
        return f"times are scaled up from one step in {stride}" if stride > 1 else ""

    @cached_property
    def bottleneck(self) -> Bottleneck:
        return find_bottleneck(self.summary, self.causes)

    @cached_property
    def causes(self) -> tuple[Cause, ...]:
        return find_causes(self.summary)

    @cached_property
    def lines(self) -> tuple[LineCost, ...]:
        return lines_of(self.summary.timeline)

    @cached_property
    def spans(self) -> list[Span]:
        return spans_of(self.summary.timeline)

    @property
    def rough(self) -> frozenset[str]:
        """Plain C++ is among them only where it matters, since every kernel has some."""
        timeline = self.summary.timeline
        sites = zip(timeline.launch.sites, timeline.sites["scalar_time"], strict=False)
        plain = sum(time for site, time in sites if site.name == PLAIN_CODE)
        matters = plain > WORTH_TELLING * timeline.duration * len(self.summary.core_times)
        return frozenset([*timeline.rough, *[PLAIN_CODE] * bool(matters)])

    @property
    def note(self) -> str:
        return model_note(self.summary.timeline.hardware.chip, self.rough, self.summary.layout.has_cubes)

    def figures(self) -> list[tuple[str, str]]:
        """The headline figures, for people."""
        summary = self.summary
        read, written = summary.bytes_moved
        rows = [
            ("Duration", f"{summary.duration:,.2f} µs"),
            *self._pipes(),
            ("Balance", f"{summary.balance:.0%} (mean core over slowest), {summary.blocks} blocks on {self._cores()}"),
        ]
        if summary.operations:
            rows.append(("Cube", str(summary.operations)))
        if read + written:
            rate = (read + written) / summary.duration / 1e3
            figure = f"{summary.memory_roofline / summary.duration:.0%} ({rate:,.0f} GB/s read and written)"
            rows.append(("Memory" if summary.operations else "Roofline", figure))
        if self.sampling:
            rows.append(("Sample", f"The call is very long, so {self.sampling}. {SAMPLING_ERROR}"))
        rows.append(("Bottleneck", str(self.bottleneck)))
        told = []
        if self.findings:
            firsts = {finding.rule: finding for finding in reversed(self.findings)}
            places = ", ".join(f"[{rule}] at {first.file}:{first.line}" for rule, first in sorted(firsts.items()))
            told.append(f"{places}. {self.advice}")
        if not self.fully_checked:
            told.append(_PARTLY_CHECKED)
        if told:
            rows.append(("Sanitizer", " ".join(told)))
        return rows

    def _pipes(self) -> Iterator[tuple[str, str]]:
        layout, shares = self.summary.layout, list(self.summary.shares.values())
        for side in layout.sides:
            pipes = zip(side.core.pipes, shares[side.first_pipe :], strict=False)
            title = f"Pipes, {side.name}" if layout.is_mixed else "Pipes"
            yield title, ", ".join(f"{pipe.label} {share:.0%}" for pipe, share in pipes)

    def _cores(self) -> str:
        layout = self.summary.layout
        counts = (f"{layout.at_once * len(side.places)} {side.name}" for side in layout.sides)
        return f"{' and '.join(counts) if layout.has_cubes else layout.cores} cores"
