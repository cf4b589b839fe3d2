"""The layout of an operator's C++ sources, by clang-format."""

import os
import re
from pathlib import Path

from opsmath.errors import OpsmathError
from opsmath.gate.result import Outcome, outcome_of
from opsmath.paths import ROOT
from opsmath.staleness import source_files
from opsmath.tools import find_tool, run_tool

_VIOLATION = re.compile(r"^(.+):(\d+):\d+: warning: code should be clang-formatted", re.MULTILINE)


def _clang_format(folder: Path, mode: str) -> str:
    """The style is the nearest .clang-format, or else ours."""
    style = next(path for place in (folder, *folder.parents, ROOT) if (path := place / ".clang-format").is_file())
    files = [name for name in source_files(folder) if name.endswith((".h", ".hpp", ".cc", ".cpp"))]
    if not files:
        return ""
    run = run_tool([find_tool("clang-format"), f"--style=file:{style}", mode, *files])
    if not run.succeeded:
        raise OpsmathError(f"clang-format failed; mend {style} or the file that it names\n{run.output}")
    return run.output


def mend(folder: Path) -> None:
    _clang_format(folder, "-i")


def check(folder: Path) -> Outcome:
    first_lines = dict(reversed(_VIOLATION.findall(_clang_format(folder, "--dry-run"))))
    faults = [f"{os.path.relpath(name, folder)}:{line} is not formatted" for name, line in sorted(first_lines.items())]
    return outcome_of(faults, "run --check --fix")
