"""The table of mutants that behave as the operator does."""

from dataclasses import dataclass
from pathlib import Path

import yaml

from opsmath.base.errors import UsageError

TABLE = Path(__file__).with_name("equivalents.yaml")
EFFECTS = {"none": "no effect", "speed": "at most speed or memory use"}


@dataclass(frozen=True)
class Equivalence:
    effect: str
    reason: str


def read_equivalents(path: Path = TABLE) -> dict[str, Equivalence]:
    """By the mutant's key."""
    table: dict[str, Equivalence] = {}
    for group in yaml.safe_load(path.read_bytes()):
        if group["effect"] not in EFFECTS:
            raise UsageError(f"{path.name}: unknown effect {group['effect']!r}; choose from {', '.join(EFFECTS)}")
        for key in group["mutants"].splitlines():
            if key in table:
                raise UsageError(f"{path.name} lists this twice: {key}")
            table[key] = Equivalence(group["effect"], group["reason"])
    return table
