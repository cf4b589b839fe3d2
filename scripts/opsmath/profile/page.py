"""A profile as one HTML page that needs nothing else."""

from collections.abc import Iterator

from opsmath.generate.render import render
from opsmath.profile.profile import Profile
from opsmath.profile.sources import SourceReader
from opsmath.trace import Site


def html_page(profile: Profile, sources: SourceReader | None = None) -> str:
    summary, layout = profile.summary, profile.summary.layout
    shown, parts = summary.shown_pipes, range(layout.blocks * layout.width)
    sites: dict[Site, int] = {}
    pipes = [[pipe for pipe in layout.side_of(part).pipes if pipe in shown] for part in parts]
    lanes: dict[tuple[int, int], list[list[float]]] = {(part, pipe): [] for part in parts for pipe in pipes[part]}
    for span in profile.spans:
        site = sites.setdefault(span.site, len(sites))
        bar = [round(span.start, 4), round(span.end, 4), site, span.instructions, round(span.busy, 4)]
        lanes[span.core, span.pipe].append(bar)
    data = {
        "duration": profile.summary.duration,
        "pipes": [summary.pipes[pipe] for pipe in shown],
        "cores": [[layout.name_of(part), [shown.index(pipe) for pipe in pipes[part]]] for part in parts],
        "lanes": list(lanes.values()),
        "sites": [f"{site.name} at {site.file}:{site.line}" if site.file else site.name for site in sites],
    }
    files = list(dict.fromkeys(filter(None, _files_named(profile))))
    return render(
        "profile/page.html.j2",
        profile=profile,
        data=data,
        plot={"curves": _curves(profile), "joined": True},
        roof=summary.operations.plot() if summary.operations else None,
        files={file: number for number, file in enumerate(files)},
        sources=sources(files) if sources else {},
        totals={(cost.file, cost.line): cost.total_us for cost in profile.lines},
    )


def _files_named(profile: Profile) -> Iterator[str]:
    yield from (cause.file for cause in profile.causes)
    for cost in profile.lines:
        yield cost.file
        yield from (wait.for_file for wait in cost.waits)


def _curves(profile: Profile) -> list[dict[str, object]]:
    rooflines = [(size, roofline, f"{size:,} elements") for size, _, roofline in profile.sweep]
    durations = [(size, duration, f"{size:,} elements") for size, duration, _ in profile.sweep]
    roof = "roofline" if profile.summary.operations else "memory roofline"
    return [
        {"name": roof, "colour": "scalar", "points": rooflines},
        {"name": "modelled", "colour": "mte2", "points": durations},
    ]
