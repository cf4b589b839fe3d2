"""A profile as one HTML page that needs nothing else."""

from collections.abc import Iterator

from opsmath.generate.render import render
from opsmath.profile.profile import Profile
from opsmath.profile.sources import SourceReader
from opsmath.trace import Site


def html_page(profile: Profile, sources: SourceReader | None = None) -> str:
    pipes = profile.summary.pipes
    sites: dict[Site, int] = {}
    lanes: list[list[list[float]]] = [[] for _ in range(profile.summary.blocks * len(pipes))]
    for span in profile.spans:
        site = sites.setdefault(span.site, len(sites))
        bar = [round(span.start, 4), round(span.end, 4), site, span.instructions, round(span.busy, 4)]
        lanes[span.core * len(pipes) + span.pipe].append(bar)
    data = {
        "duration": profile.summary.duration,
        "pipes": pipes,
        "lanes": lanes,
        "sites": [f"{site.name} at {site.file}:{site.line}" if site.file else site.name for site in sites],
    }
    files = list(dict.fromkeys(filter(None, _files_named(profile))))
    return render(
        "profile/page.html.j2",
        profile=profile,
        data=data,
        plot={"curves": _curves(profile), "joined": True},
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
    return [
        {"name": "memory roofline", "colour": "scalar", "points": rooflines},
        {"name": "modelled", "colour": "mte2", "points": durations},
    ]
