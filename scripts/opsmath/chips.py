"""The chips of the simulator, read from sim/chips."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import yaml

from opsmath.errors import UsageError
from opsmath.paths import ROOT

DEFAULT_CHIP = "Ascend910B3"


@dataclass(frozen=True)
class Chip:
    """The fields up to `timing` are those of opsim::Chip, in its order."""

    name: str
    soc: str
    vector_cores: int
    cube_cores: int
    clock_mhz: int
    system_counter_mhz: int
    ub_bytes: int
    ub_bytes_reported: int
    l2_bytes: int
    hbm_bytes: int
    system_workspace_bytes: int
    task_timeout_seconds: int
    timing: dict[str, float]


@cache
def _figures(name: str) -> dict[str, Any]:
    """The values of a chip file, over those of the file that it extends."""
    entries = yaml.load((ROOT / "sim" / "chips" / f"{name}.yaml").read_bytes(), yaml.SafeLoader)
    inherited = _figures(entries.pop("extends")) if "extends" in entries else {"timing": {}}
    timing = inherited["timing"] | {key: entry["value"] for key, entry in entries.pop("timing", {}).items()}
    return inherited | {"timing": timing} | {key: entry["value"] for key, entry in entries.items()}


@cache
def all_chips() -> tuple[Chip, ...]:
    """The default chip comes first."""
    names = sorted(path.stem for path in (ROOT / "sim" / "chips").glob("Ascend*.yaml"))
    return tuple(Chip(name=name, **_figures(name)) for name in sorted(names, key=lambda name: name != DEFAULT_CHIP))


def find_chip(name: str) -> Chip:
    for chip in all_chips():
        if chip.name.lower() == name.lower():
            return chip
    raise UsageError(f"unknown chip '{name}'; choose from {', '.join(sorted(chip.name for chip in all_chips()))}")
