"""The chips of the simulator, read from files like those in sim/chips."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from opsmath.base.errors import UsageError
from opsmath.base.paths import ROOT

SOCS = ("ascend910b", "ascend910_93", "ascend950")
DEFAULT_SOC = SOCS[0]
DEFAULT_CHIPS = {"ascend910b": "Ascend910B3", "ascend950": "Ascend950PR_9589"}  # of each SoC that is simulated
DEFAULT_CHIP = DEFAULT_CHIPS[DEFAULT_SOC]
GLOBAL_MEMORY = "GM"
_FOLDER = ROOT / "sim" / "chips"
_MAY_BE_ZERO = ("reported_bytes", "reserved_bytes", "withheld_bytes", "vector_register_bytes")


@dataclass(frozen=True)
class Pipe:
    name: str  # as in PIPE_MTE2
    unit: str  # scalar, vector, cube or copy
    bytes_per_cycle: float = 0  # of a copy between two memories of the core

    @property
    def label(self) -> str:
        """Its name in a profile."""
        return self.name.lower() if self.unit == "copy" else self.unit


@dataclass(frozen=True)
class Memory:
    name: str
    bytes: int
    alignment: int = 1
    reported_bytes: int = 0  # what tiling is told, if not all
    reserved_bytes: int = 0  # at its top, where some calls keep their own data
    withheld_bytes: int = 0  # beyond `bytes`: the toolkit's own, which only a tensor without a buffer can reach
    positions: list[str] = field(default_factory=list)
    queue_events: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class CoreKind:
    count: int
    macros: dict[str, int | None] = field(default_factory=dict)  # where its compile differs from the chip's
    pipes: tuple[Pipe, ...] = ()  # a trace numbers them in this order. A kind without any is not simulated
    memories: tuple[Memory, ...] = ()
    copies: dict[str, str] = field(default_factory=dict)  # "GM to UB": the pipe
    events: list[str] = field(default_factory=list)
    event_ids: int = 0
    cross_core_flags: int = 0
    pipe_buffers: int = 0
    cache_line_bytes: int = 0
    vector_register_bytes: int = 0  # none on a core that computes straight on its memory

    def pipe_number(self, name: str) -> int:
        return [pipe.name for pipe in self.pipes].index(name)

    @property
    def vector_pipe(self) -> int:
        return [pipe.unit for pipe in self.pipes].index("vector")

    @property
    def routes(self) -> list[tuple[str, str, str]]:
        """The source, the destination and the pipe of each kind of copy."""
        return [(*way.partition(" to ")[::2], pipe) for way, pipe in self.copies.items()]


@dataclass(frozen=True)
class Chip:
    name: str
    family: str
    soc: str
    short_soc_version: str
    macros: dict[str, int]
    clock_mhz: int
    system_counter_mhz: int
    l2_bytes: int
    l2_bytes_per_cycle: int
    hbm_bytes: int
    hbm_bytes_per_cycle: int
    global_padding_bytes: int
    system_workspace_bytes: int
    task_timeout_seconds: int
    kernel_types: dict[str, list[str]]  # the cores that each block starts
    cores: dict[str, CoreKind]
    operations: dict[str, list[str]]
    casts: dict[str, list[str]]
    timing: dict[str, Any]

    @property
    def npu_arch(self) -> str:
        """As the device compiler's --npu-arch names it."""
        return f"dav-{self.macros['__NPU_ARCH__']}"

    @property
    def vector_core(self) -> CoreKind:
        return self.cores["vector"]

    @property
    def simulated_cores(self) -> dict[str, CoreKind]:
        """The kinds on which kernels run, the vector core first."""
        return {name: self.cores[name] for name in ("vector", "cube") if name in self.cores and self.cores[name].pipes}

    @property
    def runnable_kernel_types(self) -> dict[str, list[str]]:
        return {name: cores for name, cores in self.kernel_types.items() if set(cores) <= self.simulated_cores.keys()}

    @property
    def vector_cores(self) -> int:
        return self.vector_core.count

    @property
    def cube_cores(self) -> int:
        return self.cores["cube"].count if "cube" in self.cores else 0

    @property
    def ub(self) -> Memory:
        return self.vector_core.memories[0]

    @property
    def ub_bytes(self) -> int:
        return self.ub.bytes

    @property
    def ub_bytes_reported(self) -> int:
        return self.ub.reported_bytes or self.ub.bytes


def read_chip(path: Path) -> Chip:
    """The chip is named after its file, which may extend one beside it or one in sim/chips."""
    try:
        figures = _figures(path)
        cores = {kind: _core_kind(**entries) for kind, entries in figures.pop("cores", {}).items()}
        chip = Chip(name=path.stem, cores=cores, **figures)
        flaw = next(_flaws(chip), None)
    except (OSError, yaml.YAMLError, TypeError, AttributeError, RecursionError) as error:
        flaw = str(error)
    if flaw:
        raise UsageError(f"{path} describes no chip: {flaw}")
    return chip


@cache
def all_chips() -> tuple[Chip, ...]:
    """The default chip comes first."""
    paths = sorted(_FOLDER.glob("Ascend*.yaml"), key=lambda path: (path.stem != DEFAULT_CHIP, path))
    return tuple(map(read_chip, paths))


def find_chip(name: str) -> Chip:
    for chip in all_chips():
        if chip.name.lower() == name.lower():
            return chip
    raise UsageError(f"unknown chip '{name}'; choose from {', '.join(sorted(chip.name for chip in all_chips()))}")


def _figures(path: Path) -> dict[str, Any]:
    """The values of a file, over those of the file that it extends."""
    figures = dict(_parsed(path.read_bytes()))
    if "extends" not in figures:
        return figures
    base = path.with_name(f"{figures.pop('extends')}.yaml")
    return _merged(_figures(base if base.exists() else _FOLDER / base.name), figures)


@cache
def _parsed(text: bytes) -> Any:
    """Every command reads the shipped chips, which share most of their text."""
    return _without_sources(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


def _without_sources(entry: Any) -> Any:
    if not isinstance(entry, dict):
        return entry
    if entry.keys() == {"value", "source"}:
        return entry["value"]
    return {key: _without_sources(value) for key, value in entry.items()}


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Mappings merge key by key, and a null takes its key away."""
    merged = dict(base)
    for key, change in changes.items():
        if change is None:
            merged.pop(key, None)
        elif isinstance(change, dict) and isinstance(base.get(key), dict):
            merged[key] = _merged(base[key], change)
        else:
            merged[key] = change
    return merged


def _core_kind(**entries: Any) -> CoreKind:
    pipes = tuple(Pipe(name, **figures) for name, figures in entries.pop("pipes", {}).items())
    memories = tuple(Memory(name, **figures) for name, figures in entries.pop("memories", {}).items())
    return CoreKind(pipes=pipes, memories=memories, **entries)


def _flaws(chip: Chip) -> Iterator[str]:
    if "vector" not in chip.cores:
        yield "it has no vector cores"
    yield from _flaws_of_figures(chip, chip.global_padding_bytes)
    if not chip.vector_core.pipes:
        yield "its vector cores have no pipes"
    for name, core in chip.simulated_cores.items():
        yield from _flaws_of_figures(core, core.cache_line_bytes)
        for memory in core.memories:
            yield from _flaws_of_figures(memory, memory.alignment)
        units = [pipe.unit for pipe in core.pipes]
        if units[:1] != ["scalar"] or [unit for unit in units[1:] if unit != "copy"] != [name]:
            yield f"a {name} core has a scalar pipe first, then one {name} pipe and any pipes that copy"
        if name == "vector" and [memory.name for memory in core.memories[:1]] != ["UB"]:
            yield "a vector core's first memory is the UB"
        yield from _flaws_of_names(core)
    pipes = {pipe.name: pipe for pipe in chip.vector_core.pipes}
    for source, target, pipe in chip.vector_core.routes:
        if GLOBAL_MEMORY not in (source, target) and pipes[pipe].unit == "copy" and not pipes[pipe].bytes_per_cycle:
            yield f"{pipe} copies from {source} to {target}, so it needs bytes_per_cycle"


def _flaws_of_figures(record: Chip | CoreKind | Memory, alignment: int) -> Iterator[str]:
    for figure in dataclasses.fields(record):
        value, least = getattr(record, figure.name), 0 if figure.name in _MAY_BE_ZERO else 1
        if figure.type is int and not (isinstance(value, int) and value >= least):
            yield f"{figure.name} is {value!r}; it must be a whole number, at least {least}"
    if alignment & (alignment - 1):
        yield f"alignments and cache lines are powers of two, and {alignment} is none"


def _flaws_of_names(core: CoreKind) -> Iterator[str]:
    pipes = {pipe.name for pipe in core.pipes}
    memories = {GLOBAL_MEMORY, *(memory.name for memory in core.memories)}
    for event in core.events:
        if not set(event.partition("_")[::2]) <= pipes:
            yield f"the event {event} names a pipe that the core lacks"
    for source, target, pipe in core.routes:
        if not {source, target} <= memories or pipe not in pipes:
            yield f"the copy from {source} to {target} on {pipe} names a memory or a pipe that the core lacks"
    for memory in core.memories:
        for way, event in memory.queue_events.items():
            if way not in ("inward", "outward", "through"):
                yield f"queue_events has inward, outward and through, but no {way}"
            if not {event, "_".join(reversed(event.split("_")))} <= set(core.events):
                yield f"the queues of {memory.name} need the event {event} and its reverse"


def simulated_soc(soc: str) -> str:
    """The A3 is not simulated, and has the A2's cores."""
    return soc if soc in DEFAULT_CHIPS else DEFAULT_SOC


def default_chip(soc: str) -> str:
    return DEFAULT_CHIPS[simulated_soc(soc)]
