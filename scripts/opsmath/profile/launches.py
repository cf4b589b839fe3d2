"""The profile of each launch that a program made."""

import dataclasses
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from opsmath.base.errors import OpsmathError
from opsmath.calling.finding import read_findings
from opsmath.chips import find_chip
from opsmath.profile.profile import Profile
from opsmath.profile.summary import Summary
from opsmath.timing.hardware import Hardware
from opsmath.timing.replay import replay
from opsmath.trace import LaunchTrace, Role

_OWN_FILE = "/proc/self/exe"  # as a site names the program


def profiles_of(
    program: Path, traces: Sequence[LaunchTrace], journal: Sequence[dict[str, Any]], chip: str, warm: bool
) -> Iterator[Profile | OpsmathError]:
    """In the order in which the launches ended. Each is modelled as if it had the chip to itself."""
    hardware = Hardware.of(find_chip(chip))
    records = list(journal)
    for trace in traces:
        record = next(
            each for each in records if (each["operator"], each["blocks"]) == (trace.operator, trace.block_count)
        )
        records.remove(record)
        try:
            summary = Summary(replay(_as_an_operators(trace, program), hardware, warm))
        except OpsmathError as error:
            yield error
            continue
        tensors = ", ".join(f"{each.name}: {each.size:,} bytes" for each in trace.regions if each.copies)
        yield Profile(tensors, warm, summary, findings=read_findings(record), advice="Mending may change the time.")


def _as_an_operators(trace: LaunchTrace, program: Path) -> LaunchTrace:
    """Nothing declares a program's inputs, so they are what the launch only reads."""
    regions = [
        dataclasses.replace(each, role=Role.INPUT) if each.role == Role.OUTPUT and not each.written else each
        for each in trace.regions
    ]
    here, own = os.path.join(os.getcwd(), ""), {_OWN_FILE: str(program)}
    sites = [
        site._replace(file=site.file.removeprefix(here), library=own.get(site.library, site.library))
        for site in trace.sites
    ]
    return dataclasses.replace(trace, regions=regions, sites=sites)
