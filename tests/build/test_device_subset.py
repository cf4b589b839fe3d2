"""C++ that the device compiler refuses does not build on the simulator either."""

import re
from pathlib import Path

import numpy as np

from opsmath.build import build_operators
from opsmath.calling.package import load
from opsmath.options import Options
from support.cli import build, edit, opsmath
from support.tiny import tiny_operator

SOURCE = Path(__file__).with_name("device_subset.h").read_text()
MARKS = (re.search(r"[;}]  // (.*)", text) for text in SOURCE.splitlines())
REFUSED = {line: mark[1] for line, mark in enumerate(MARKS, 1) if mark}


def test_each_refusal_names_its_line_and_the_rest_builds(tmp_path):
    folder = tiny_operator(tmp_path / "math", "subset", files={"op_kernel/work.h": SOURCE})
    kernel = folder / "op_kernel/subset.cpp"
    edit(kernel, '#include "tiling.h"', '#define REFUSED\n#include "work.h"\n#include "tiling.h"')
    edit(kernel, "+ data.offset", "+ Work(data.offset + 1, data.count, nullptr)")

    (failure,) = build_operators(Options(ops=("subset",), workspace=tmp_path, backend="sim")).failures
    found = re.findall(r"work\.h:(\d+): error: a kernel cannot use (.*)", failure.details)
    assert len(found) == len(failure.details.splitlines())
    for line, words in REFUSED.items():
        assert any(what.startswith(words) for at, what in found if int(at) == line), (line, words, found)
    assert {int(line) for line, _ in found} == REFUSED.keys()
    first = f"work.h:{found[0][0]}: a kernel cannot use std::vector: the device has no C++ standard library"
    assert failure.message == first

    case = '--case={"dtypes":["float32","float32"],"shapes":{"x":[4]}}'
    on_demand = opsmath(tmp_path, "--verify", "--ops=subset", case, status=1)
    assert first in on_demand.stdout + on_demand.stderr

    edit(kernel, "#define REFUSED\n", "")
    x = np.arange(4, dtype=np.float32)
    np.testing.assert_array_equal(load(build("subset", workspace=tmp_path).tree).subset(x), x[::-1])
