"""C++ that the device compiler refuses does not build on the simulator either."""

import re
from pathlib import Path

import numpy as np
import pytest

from opsmath.build import build_operators
from opsmath.calling.package import load
from opsmath.calling.runtime import SanitizerWarning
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


def test_a_packaged_table_has_its_values_and_its_bounds_and_no_path_of_this_machine(tmp_path):
    folder = tiny_operator(tmp_path / "math", "tabled")
    kernel = folder / "op_kernel/tabled.cpp"
    edit(kernel, 'extern "C"', 'static const __gm__ float STEPS[4] = {10, 20, 30, 40};\nextern "C"')
    edit(
        kernel,
        "    for (",
        "    AscendC::GlobalTensor<float> steps;\n    steps.SetGlobalBuffer((float*)STEPS);\n    for (",
    )
    edit(kernel, "+ data.offset", "+ steps.GetValue(i) + STEPS[i % 4]")
    tree = build("tabled", workspace=tmp_path).tree
    assert all(bytes(tmp_path) not in library.read_bytes() for library in tree.glob("op_impl/**/*.so"))
    np.testing.assert_array_equal(load(tree).tabled(np.zeros(4, np.float32)), [20, 40, 60, 80])
    with pytest.warns(SanitizerWarning, match=r"(?s)past the end of its 16 bytes.*STEPS"):
        load(tree).tabled(np.zeros(5, np.float32))
