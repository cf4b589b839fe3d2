"""The cores that a launch runs on, and one numbering for the pipes of all their kinds."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from opsmath.chips import GLOBAL_MEMORY, Chip, CoreKind
from opsmath.trace import LaunchTrace

CUBE, VECTOR = "cube", "vector"
_PREFIXES = {CUBE: "aic", VECTOR: "aiv"}  # as msprof has them


class Side(NamedTuple):
    """The cores of one kind."""

    name: str
    core: CoreKind
    first_pipe: int  # among the launch's
    places: range  # in a block

    @property
    def pipes(self) -> range:
        return range(self.first_pipe, self.first_pipe + len(self.core.pipes))

    @property
    def prefix(self) -> str:
        return _PREFIXES[self.name]

    @property
    def working_pipe(self) -> int:
        """The core's own number for its cube or its vector unit."""
        return [pipe.unit for pipe in self.core.pipes].index(self.name)

    def pipes_of(self, unit: str) -> list[int]:
        return [number for number, pipe in zip(self.pipes, self.core.pipes, strict=True) if pipe.unit == unit]

    def stages(self) -> list[int]:
        """Of each of its pipes. Data flows from the lower to the higher: in, within the core, work, out."""
        stages = {pipe.name: 2 for pipe in self.core.pipes if pipe.unit == CUBE}
        stages |= {pipe: 0 for source, _, pipe in self.core.routes if source == GLOBAL_MEMORY}
        stages |= {pipe: 3 for _, target, pipe in self.core.routes if target == GLOBAL_MEMORY}
        return [stages.get(pipe.name, 1) for pipe in self.core.pipes]


@dataclass(frozen=True)
class Layout:
    """The model calls each core's part of a block a block too. Parts are numbered by block, with the cube's first."""

    sides: tuple[Side, ...]
    blocks: int  # as the launch was given them
    at_once: int  # the blocks that the chip has cores for

    @classmethod
    def of(cls, launch: LaunchTrace, chip: Chip) -> "Layout":
        sides: list[Side] = []
        for name, count in zip((CUBE, VECTOR), launch.shape, strict=True):
            pipe, place = (sides[-1].pipes.stop, sides[-1].places.stop) if sides else (0, 0)
            if count:
                sides.append(Side(name, chip.cores[name], pipe, range(place, place + count)))
        return cls(tuple(sides), launch.block_count, min(side.core.count // len(side.places) for side in sides))

    @property
    def width(self) -> int:
        """The cores of one block."""
        return self.sides[-1].places.stop

    @property
    def cores(self) -> int:
        """That such a launch can use."""
        return self.at_once * self.width

    @property
    def used_cores(self) -> int:
        return min(self.blocks, self.at_once) * self.width

    @property
    def has_cubes(self) -> bool:
        return self.sides[0].name == CUBE

    @property
    def is_mixed(self) -> bool:
        return len(self.sides) > 1

    def side_of(self, part: int) -> Side:
        return self.sides[0] if part % self.width in self.sides[0].places else self.sides[-1]

    def cores_of(self, side: Side) -> list[int]:
        """Those in use. Each has the number of the first part that it runs."""
        return [core for core in range(self.used_cores) if core % self.width in side.places]

    def place_of(self, part: int) -> tuple[int, str]:
        """Its block, and msprof's name for the core within that."""
        block, side = part // self.width, self.side_of(part)
        return block, f"{side.name}{part % self.width - side.places.start}"

    def name_of(self, part: int) -> str:
        block, core = self.place_of(part)
        return f"block {block} {core}" if self.is_mixed else f"block {block}"

    @cached_property
    def pipes(self) -> list[str]:
        """Their names in a profile."""
        return [
            f"{side.prefix}_{pipe.label}" if self.is_mixed else pipe.label
            for side in self.sides
            for pipe in side.core.pipes
        ]

    @cached_property
    def cores_by_pipe(self) -> list[int]:
        """How many of the cores in use have each."""
        return [len(self.cores_of(side)) for side in self.sides for _ in side.pipes]
