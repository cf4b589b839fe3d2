"""What the preprocessor shows of a kernel: its entry, its tiling keys, and the dtype macros that it reads."""

import re
from dataclasses import dataclass
from pathlib import Path

from opsmath.build.project import Project
from opsmath.build.result import BuildError
from opsmath.generate.render import render
from opsmath.staleness import files_in_depfile
from opsmath.tools import find_compiler, run_tool

_START = "OPSMATH_KERNEL_STARTS"
_ENTRY = re.compile(
    r"OPSMATH_ENTRY\b[^;{]*?\bvoid\s+(?:OPSMATH_ENTRY\s+)?(\w+)\s*\(|\bvoid\s+OPSMATH_ENTRY\s+(\w+)\s*\("
)


@dataclass(frozen=True)
class Probe:
    prelude: str  # the headers that precede every kernel
    text: str  # the kernel after preprocessing
    used_macros: frozenset[str]
    files: tuple[str, ...]

    def _arguments(self, opening: int) -> str:
        """The text from `opening`, just inside a parenthesis, to where that closes."""
        depth = 1
        for found in re.compile(r"[()]").finditer(self.text, opening):
            depth += 1 if found[0] == "(" else -1
            if depth == 0:
                return self.text[opening : found.start()].strip()
        raise BuildError("the kernel has a parenthesis that is never closed")

    def calls(self, macro: str) -> list[str]:
        """The arguments of each different use of a macro that kernel_probe.cpp.j2 leaves standing."""
        uses = re.finditer(rf"\b{macro}\s*(?:==\s*)?\(", self.text)
        return list(dict.fromkeys(self._arguments(use.end()) for use in uses))

    def entries(self) -> dict[str, int]:
        """The __global__ functions, each with its number of parameters."""
        return {
            found[1] or found[2]: self._arguments(found.end()).count(",") + 1 for found in _ENTRY.finditer(self.text)
        }

    @property
    def needs_constant_key(self) -> bool:
        return "TILING_KEY_VAR" in self.used_macros or bool(re.search(r"\bconstexpr\b[^;{]*OPSMATH_KEY_IS", self.text))


def probe_kernel(project: Project, source: Path, macros: dict[str, str]) -> Probe:
    """`source` is relative to the operator's folder."""
    stub, output, depfile = (project.work / f"probe.{suffix}" for suffix in ("cpp", "ii", "d"))
    stub.write_text(render("kernel_probe.cpp.j2", start=_START, macros=macros, source=source))
    flags = [*project.manifest().kernel_flags, "-w", "-E", "-P", "-dU", "-MD", "-MT", "probe", "-MF", str(depfile)]
    project.check(run_tool([find_compiler().path, *flags, stub, "-o", output], project.options.verbose))
    prelude, _, text = output.read_text(errors="replace").partition(_START)
    output.unlink()
    used = frozenset(re.findall(r"^#define (\w+)", text, re.MULTILINE))
    return Probe(prelude, re.sub(r"^#.*", "", text, flags=re.MULTILINE), used, tuple(files_in_depfile(depfile)))
