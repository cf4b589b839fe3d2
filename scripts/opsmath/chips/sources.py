"""A chip in the two forms that C++ takes: a header for kernels, and a description that sim/core/chip.cpp reads."""

import json

from opsmath.chips import GLOBAL_MEMORY, Chip, CoreKind, Memory

HEADER_NAME = "opsim_chip.h"
_FIGURES = (
    "name family soc short_soc_version vector_cores cube_cores clock_mhz system_counter_mhz l2_bytes "
    "l2_bytes_per_cycle hbm_bytes hbm_bytes_per_cycle global_padding_bytes system_workspace_bytes task_timeout_seconds"
)
_CORE_FIGURES = "event_ids cross_core_flags pipe_buffers cache_line_bytes vector_register_bytes"
_NAMED_SPACES = ("UB", GLOBAL_MEMORY, "L1", "L0A", "L0B", "L0C", "BT", "FB")


def _memories(chip: Chip) -> dict[str, Memory]:
    """Of all simulated cores. Where two kinds have one name, the vector core's counts."""
    return {memory.name: memory for core in reversed(chip.simulated_cores.values()) for memory in core.memories}


def _spaces(chip: Chip) -> dict[str, int]:
    """The numbers of opsim::Space."""
    return {name: number for number, name in enumerate(dict.fromkeys([*_NAMED_SPACES, *_memories(chip)]), 1)}


def _type(entry: str) -> str:
    source, _, result = entry.partition(" to ")
    return f"{result}({source})" if result else source


def chip_header(chip: Chip) -> str:
    """What the compiler must know in order to refuse a kernel that the chip cannot run."""
    runnable, cube = chip.runnable_kernel_types, chip.simulated_cores.get("cube")
    spaces = _spaces(chip)
    positions: list[str] = []
    for memory in _memories(chip).values():
        ways = (memory.queue_events.get(way, "MAX") for way in ("inward", "outward", "through"))
        facts = ", ".join([str(spaces[memory.name]), *ways])
        positions += (f"EACH({position}, {facts})" for position in memory.positions)
    macros = chip.macros | {
        "OPSIM_CHIP_FAMILY": json.dumps(chip.family),
        "OPSIM_HAS_CUBE": int(cube is not None),
        "OPSIM_UB_BYTES": chip.ub.bytes,
        "OPSIM_UB_RESERVED_BYTES": chip.ub.reserved_bytes,
        "OPSIM_SYSTEM_WORKSPACE_BYTES": chip.system_workspace_bytes,
        "OPSIM_RUNS_KERNEL_TYPE(type)": f"({' || '.join(f'(type) == KERNEL_TYPE_{name}' for name in runnable) or 0})",
        "OPSIM_POSITIONS(EACH)": " ".join(positions),
    }
    for operation, entries in chip.operations.items():
        macros[f"OPSIM_TYPES_{operation}"] = ", ".join(map(_type, entries)) or "void"
        macros[f"OPSIM_TYPE_NAMES_{operation}"] = json.dumps(", ".join(entries) or "nothing")
    for memory in chip.cores["cube"].memories if "cube" in chip.cores else ():
        macros[f"OPSIM_{memory.name}_BYTES"] = memory.bytes
    lines = [f"#define {name} {value}\n" for name, value in macros.items()]
    if cube:
        changes = (f"#define {name} {value}\n" if value else f"#undef {name}\n" for name, value in cube.macros.items())
        lines += ["#ifdef OPSIM_CUBE_SIDE\n", *changes, "#endif\n"]
    return f"// Generated from the file of {chip.name}.\n#pragma once\n\n{''.join(lines)}"


def chip_description(chip: Chip) -> str:
    """A line for each fact: a key, then its values."""
    lines: list[tuple[object, ...]] = [(key, getattr(chip, key)) for key in _FIGURES.split()]
    lines += [("architecture", chip.macros.get("__NPU_ARCH__", 0))]
    lines += [("ub", chip.ub_bytes_reported, chip.ub.reserved_bytes)]
    for name, core in chip.simulated_cores.items():
        lines += [("core", name), *_core_description(chip, core)]
    lines += [("size", memory.name, memory.bytes) for kind in chip.cores.values() for memory in kind.memories]
    lines += [("takes", operation, *entries) for operation, entries in chip.operations.items()]
    lines += [("cast", *pair.split(" to "), *modes) for pair, modes in chip.casts.items()]
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)


def _core_description(chip: Chip, core: CoreKind) -> list[tuple[object, ...]]:
    spaces, own = _spaces(chip), {memory.name: memory for memory in core.memories}
    lines: list[tuple[object, ...]] = [(key, getattr(core, key)) for key in _CORE_FIGURES.split()]
    lines += [("pipe", pipe.name, pipe.unit) for pipe in core.pipes]
    for name, memory in (_memories(chip) | own).items():
        whole = memory.bytes + memory.withheld_bytes
        whose = "own" if name in own else "foreign"
        lines += [("memory", spaces[name], name, whose, whole, memory.alignment, memory.withheld_bytes)]
    lines += [("copy", spaces[source], spaces[target], core.pipe_number(pipe)) for source, target, pipe in core.routes]
    return lines + [("event", *map(core.pipe_number, event.split("_"))) for event in core.events]
