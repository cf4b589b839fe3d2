"""A profile as one HTML page that needs nothing else."""

from opsmath.generate.render import render
from opsmath.profile.profile import Profile
from opsmath.trace import Site


def html_page(profile: Profile) -> str:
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
        "sweep": profile.sweep,
    }
    return render("profile/page.html.j2", profile=profile, data=data)
