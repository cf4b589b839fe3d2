"""The layout of an operator's C++ sources, by clang-format."""

import os
import re
from pathlib import Path

from opsmath.gate.result import Outcome, outcome_of
from opsmath.generate.formatting import clang_format

_VIOLATION = re.compile(r"^(.+):(\d+):\d+: warning: code should be clang-formatted", re.MULTILINE)


def check(folder: Path) -> Outcome:
    first_lines = dict(reversed(_VIOLATION.findall(clang_format(folder, "--dry-run"))))
    faults = [f"{os.path.relpath(name, folder)}:{line} is not formatted" for name, line in sorted(first_lines.items())]
    return outcome_of(faults, "run --check --fix")
