"""The kernel types of an operator: from the preprocessor where it states them plainly, or else from the compiler."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from opsmath.base.files import write_tree
from opsmath.base.staleness import remembered
from opsmath.base.tools import find_compiler, run_tool
from opsmath.build.diagnose import explain
from opsmath.build.gimple import Function, read_functions
from opsmath.build.kernel_flags import CUBE_SIDE
from opsmath.build.kernel_types import CUBE_MARK, DUMP, KERNEL_TYPES, Cores, KernelType, Sides
from opsmath.build.probe import Probe, Prober
from opsmath.build.project import short_digest
from opsmath.build.result import BuildError
from opsmath.build.simulator import prepare_cube

_TYPE = re.compile(r"(?:(?:::)? *KernelMetaType *::)? *KERNEL_TYPE_(\w+)")
# With these the compiler stops before it makes machine code.
_FRONT_HALF = ("-flto", "-fno-fat-lto-objects", "-S", "-fpermissive")


def stated_type(prober: Prober, probe: Probe) -> KernelType | None:
    """None unless the kernel has one default and spells out each type and key, or names nothing of the cube unit."""
    if probe.cube_text is None:
        return KernelType()

    def cores(text: str) -> Cores | None:
        return KERNEL_TYPES.get(found[1]) if (found := _TYPE.fullmatch(text)) else None

    defaults = {cores(text) for (text,) in probe.records("TYPE")}
    records = probe.records("KEY_TYPE")
    types = [each for _, text in records if (each := cores(text))]
    if len(defaults) != 1 or not (default := defaults.pop()) or len(types) < len(records) or CUBE_MARK in probe.text:
        return None
    try:
        (keys,) = prober.values([", ".join(f"0ULL + ({key})" for key, _ in records)]) if records else [()]
    except BuildError:  # they need the kernel's own names
        return None
    return KernelType(default, dict(zip(keys, types, strict=True)))


def compiled_types(
    prober: Prober, sources: Mapping[str, str | bytes], groups: Sequence[Sequence[str]]
) -> list[KernelType]:
    """For each group of the functions that the sources export."""

    def ask() -> tuple[list[KernelType], set[str]]:
        prepare_cube(prober.simulator)
        with tempfile.TemporaryDirectory(dir=prober.work) as name:
            folder = Path(name, "sources")
            write_tree(folder, sources)
            ours = prober.simulator.home.parent, folder
            units = [
                Sides(_functions(prober, unit, "kernel"), _functions(prober, unit, "cube_kernel", CUBE_SIDE), ours)
                for unit in folder.glob("*/*.cpp")
            ]
        found = [
            [unit.evidence_of(root) for unit in units for root in group if root in unit.vector] for group in groups
        ]
        return list(map(KernelType.of, found)), prober.files_read

    key = sources, groups, prober.flags
    return remembered(prober.work / "types" / f"{short_digest(key)}.memo", key, ask)


def _functions(prober: Prober, unit: Path, header: str, *flags: str) -> dict[str, Function]:
    dump, forced = unit.with_suffix(f".{header}"), f"-include{prober.simulator.precompiled}/{header}.h"
    options = [forced, *prober.flags, *flags, *_FRONT_HALF, f"{DUMP}={dump}"]
    run = run_tool([find_compiler().path, *options, unit, "-o", unit.with_suffix(".s")], prober.verbose)
    if not run.succeeded:
        raise explain(run.output, prober.simulator.home)
    return read_functions(dump)
