"""The operators that are mutated, as folders that hold all their sources, and their mutants."""

import hashlib
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path

from benchmarks.mutation.mutator import KINDS, Change, changes
from benchmarks.mutation.syntax import Node, declarations
from opsmath.base.cpp import tokens
from opsmath.base.files import read_tree, write_tree
from opsmath.build.simulator import Simulator
from opsmath.generate.standalone import with_common
from opsmath.genop.create import create_operator
from opsmath.operator.lookup import SHIPPED

# Those on the other schedules take up to minutes to verify, which is too long for thousands of mutants.
_SHIPPED = ("ceil", "floor", "round", "sleep", "trunc")
# A shared header is mutated in one operator. The binary template uses most of the loop, and Floor is quick to verify.
_SHARED = {
    "binary": ("elementwise/loop.h", "elementwise/layout.h", "elementwise/tiling.h", "schedule/tiling.h"),
    "floor": ("elementwise/tiler.h", "schedule/platform.h", "schedule/sizes.h"),
}


@dataclass(frozen=True)
class Target:
    name: str
    files: Mapping[str, bytes]  # with its own copy of what it uses from common/
    kinds: tuple[str, ...] = KINDS

    def mutates(self, file: str) -> bool:
        if "/" in (below := file.partition("/")[2]):
            return below in _SHARED.get(self.name, ())
        return file.startswith("op_kernel/") or fnmatch(file, "op_host/*_tiling.cpp")


@dataclass(frozen=True)
class Mutant:
    target: Target
    file: str
    change: Change

    @property
    def key(self) -> str:
        return f"{self.target.name}/{Path(self.file).name} {self.change.label}"

    @property
    def name(self) -> str:
        """Short enough to type."""
        return f"{self.target.name}-{self._digest.hex()[:6]}"

    @property
    def in_sample(self) -> bool:
        """Decided by the key alone, so no edit elsewhere and no result changes it. Barriers are few, and all in."""
        return self.change.kind == "barrier" or self._digest[-1] % 2 == 0

    @property
    def _digest(self) -> bytes:
        return hashlib.sha256(self.key.encode()).digest()

    @property
    def files(self) -> dict[str, bytes]:
        return {**self.target.files, self.file: self.change.applied_to(self.target.files[self.file])}


def all_targets() -> list[Target]:
    shipped = [Target(name, _files(SHIPPED / name)) for name in _SHIPPED]
    templates = [_generated(name, name) for name in ("unary", "binary", "plain")]
    kernel = Path(__file__).with_name("hand_synchronised.h").read_bytes()
    by_queues = _without_auto_sync("by_queues", {})
    return [*shipped, *templates, by_queues, _without_auto_sync("by_hand", {"op_kernel/by_hand.h": kernel})]


def mutants_of(target: Target, simulator: Simulator) -> Iterator[Mutant]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        write_tree(folder, target.files)
        files = {folder / file: file for file in target.files if target.mutates(file)}
        found: dict[Path, list[Node]] = {}
        for unit in sorted(path for path in files if path.suffix == ".cpp"):
            found |= declarations(unit, _flags(unit, simulator), files)
    for path in sorted(found):
        every = changes(target.files[files[path]], found[path])
        yield from (Mutant(target, files[path], change) for change in every if change.kind in target.kinds)


def _flags(unit: Path, simulator: Simulator) -> Sequence[str]:
    if unit.parent.name != "op_kernel":
        return [f"-isystem{simulator.include}", "-includeopsim/host_prelude.h"]
    dtypes = {token.text.decode() for token in tokens(unit.read_bytes()) if token.text.startswith(b"DTYPE_")}
    headers = [f"-isystem{simulator.include}", f"-isystem{simulator.kernel_include}", "-includekernel_operator.h"]
    return [*headers, "-includeopsim/kernel_binary.h", "-DASCENDC_TPL_KERNEL", *(f"-D{name}=float" for name in dtypes)]


def _files(folder: Path) -> dict[str, bytes]:
    return with_common({name: data for name, data in read_tree(folder).items() if not name.startswith("examples/")})


def _generated(name: str, template: str) -> Target:
    with tempfile.TemporaryDirectory() as parent:
        create_operator(Path(parent, name), template, "opsmath")
        return Target(name, _files(Path(parent, name)))


def _without_auto_sync(name: str, own_files: Mapping[str, bytes]) -> Target:
    target = _generated(name, "plain")
    files = {**target.files, **own_files, "op.yaml": target.files["op.yaml"] + b"auto_sync: false\n"}
    return replace(target, files=files, kinds=("barrier",))
