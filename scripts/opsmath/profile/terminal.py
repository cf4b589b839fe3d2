"""The causes and the costs by line, as text."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from opsmath.calling.printed import describe_printed
from opsmath.profile.causes import WORTH_TELLING
from opsmath.profile.lines import LineCost
from opsmath.profile.profile import Profile

_WIDTH = 120
_MOST_LINES = 15
_LEAST_SHARE = 0.01  # of the duration, that a line or a wait takes to be shown


def details_of(profile: Profile) -> str:
    printed = [describe_printed(profile.printed), ""] if profile.printed.strip() else []
    return "\n".join(["", *printed, *_causes(profile), "", *_lines(profile), "", ""])


def _causes(profile: Profile) -> Iterator[str]:
    if not profile.causes:
        yield f"No cause that the model knows costs {WORTH_TELLING:.0%} or more."
        return
    yield "Causes, with what mending each alone would save. The savings overlap, so they do not add up."
    for number, cause in enumerate(profile.causes, 1):
        saving = f"{cause.saving_us:,.2f} µs ({cause.saving_us / profile.summary.duration:.0%})"
        if cause.later_saving_us is not None:
            saving += f", but {cause.later_saving_us:,.2f} µs once the others are mended"
        place = f"; {cause.name} at {cause.file}:{cause.line}" if cause.file else ""
        yield f"  {number}. {cause.kind}: {saving}{place}"
        yield textwrap.fill(f"{cause.sentence}.", _WIDTH, initial_indent=" " * 5, subsequent_indent=" " * 5)
    if any(cause.sampled for cause in profile.causes):
        yield "  The call is long, so savings come from a sample of its instructions or of its blocks."


def _lines(profile: Profile) -> Iterator[str]:
    least = _LEAST_SHARE * profile.summary.duration
    pipes = [profile.summary.pipes[each] for each in profile.summary.shown_pipes]
    # A line that only waits may be the one that matters.
    weighty = sorted(profile.lines, key=lambda cost: -max(cost.total_us, cost.wait_us))[:_MOST_LINES]
    shown = [cost for cost in profile.lines if cost in weighty and max(cost.total_us, cost.wait_us) >= least]
    if not shown:
        return
    yield "By source line, in µs of the mean core. Counts and bytes are those of all cores."
    header = ["line", "instruction", "count", *pipes, "bytes", "waits", "chiefly for"]
    yield from _aligned([header, *(_row(cost, pipes, least) for cost in shown)], range(2, len(header) - 1))
    if rest := len(profile.lines) - len(shown):
        yield f"  The page and --json have {rest} more, which take less."


def _row(cost: LineCost, pipes: Sequence[str], least: float) -> list[str]:
    awaited = [
        f"{wait.for_pipe} at {PurePath(wait.for_file).name}:{wait.for_line}"
        if wait.for_file
        else "the start or the end"
        for wait in cost.waits[:1]
        if cost.wait_us >= least
    ]
    return [
        f"{cost.file.removeprefix('common/inc/')}:{cost.line}",
        cost.names[0] + ", ..." * (len(cost.names) > 1),
        f"{cost.instructions:,}" if cost.instructions else "",
        *(_time(cost.busy_us.get(pipe, 0)) for pipe in pipes),
        _size(cost.bytes_read + cost.bytes_written),
        _time(cost.wait_us),
        *(awaited or [""]),
    ]


def _time(time: float) -> str:
    return f"{time:,.2f}" if time >= 0.005 else ""


def _size(size: int) -> str:
    for unit, name in ((2**30, "GiB"), (2**20, "MiB"), (2**10, "KiB")):
        if size >= unit:
            return f"{size / unit:.1f} {name}"
    return f"{size} B" if size else ""


def _aligned(rows: list[list[str]], numeric: range) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (f"{cell:{'>' if index in numeric else '<'}{widths[index]}}" for index, cell in enumerate(row))
        yield "  " + "  ".join(cells).rstrip()
