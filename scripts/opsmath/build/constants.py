"""The values of C++ constant expressions, as the compiler computes them."""

import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from opsmath.base.tools import find_compiler, run_tool
from opsmath.build.diagnose import explain
from opsmath.generate.render import render


def constant_values(lists: Sequence[str], include: Path, work: Path) -> list[tuple[int, ...]]:
    """Each of `lists` is integer expressions with commas between, which see only the numbers of dtypes and formats."""
    return _values(render("kernel_constants.cpp.j2", lists=lists), include, work)


@cache
def _values(text: str, include: Path, work: Path) -> list[tuple[int, ...]]:
    with tempfile.TemporaryDirectory(dir=work) as folder:
        source, program = Path(folder, "constants.cpp"), Path(folder, "constants")
        source.write_text(text, "utf-8")
        run = run_tool([find_compiler().path, "-std=c++17", "-w", f"-isystem{include}", source, "-o", program])
        if run.succeeded:
            run = run_tool([program])
    if not run.succeeded:
        raise explain(run.output, include)
    return [tuple(map(int, line.split()[1:])) for line in run.output.splitlines()]
