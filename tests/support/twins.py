"""Faulty kernels and their correct twins, as tests/sim/sanitizer_cases/kernel.h has them written."""

import ast
import re
from typing import NamedTuple

import numpy as np

from opsmath.base.paths import ROOT
from opsmath.direct import Tensor
from opsmath.trace import Role

FENCE = 12345.0


class Case(NamedTuple):
    name: str
    file: str
    settings: dict
    rule: str = ""
    line: int = 0
    other_line: int = 0


def read_cases(path):
    cases = []
    for number, text in enumerate(path.read_text().splitlines(), 1):
        if start := re.match(r"CASE\((\w+)\)(.*)", text):
            settings = {k: ast.literal_eval(v) for k, v in re.findall(r"(\w+)=(\w+)", start[2])}
            cases.append(Case(start[1], str(path), settings))
        if cases and (blamed := re.search(r"// blamed: ([\w-]+)", text)):
            cases[-1] = cases[-1]._replace(rule=blamed[1], line=number)
        if cases and re.search(r"(//|,) other$", text):
            cases[-1] = cases[-1]._replace(other_line=number)
    return cases


def documented_rules():
    """Whether each rule fails the launch."""
    page = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    rows = re.findall(r"^\| `([a-z-]+)` \| (warning|error|fatal) \|", page, re.MULTILINE)
    return {name: level != "warning" for name, level in rows}


def launch_case(kernels, case, faulty=True):
    settings = dict(case.settings)
    settings.pop("fatal", None)
    memory = np.full(2048, FENCE, np.float32)
    start = 512 + -memory.ctypes.data % 64 // 4
    y = memory[start : start + 250]
    y[:] = 0
    # With room behind it, so that a stray read cannot land in the workspace.
    x = y if settings.pop("in_place", False) else np.arange(512, dtype=np.float32)[:250]
    run = kernels.launch(
        case.name,
        Tensor(x, Role.INPUT, "x"),
        Tensor(y, Role.OUTPUT, "y"),
        Tensor(np.zeros(256, np.float32), Role.WORKSPACE, "workspace"),
        Tensor(np.array([faulty], np.uint8), Role.PARAMETERS, "tiling"),
        **settings,
    )
    y[:] = FENCE
    assert (memory == FENCE).all()
    return run


def check_twins(kernels, case):
    assert launch_case(kernels, case, faulty=False).report == ""
    run = launch_case(kernels, case)
    assert [(found.rule, found.line, found.other_line) for found in run.findings] == [case[3:]], run.report
    assert run.findings[0].file == case.file
    assert run.failed == documented_rules()[case.rule]


def check_going_on(kernels, monkeypatch, case):
    monkeypatch.setenv("OPSMATH_SIM_ON_ERROR", "continue")
    run = launch_case(kernels, case)
    assert case.rule in run.rules
    assert run.failed == case.settings.get("fatal", False)
