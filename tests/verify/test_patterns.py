"""Data with a pattern shows the faults of a kernel that looks along rows, and raises no alarm on its right twin."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from opsmath.base.paths import ROOT
from opsmath.cases.data import make_values
from support.cli import opsmath, write_files
from support.planted import OPERATORS

FACTS = ("--verify", f"--ops-dir={OPERATORS}", "--ops=row_facts")
SETTINGS = (OPERATORS / "row_facts/op.yaml").read_text()


def test_the_right_kernel_passes_short_and_long_rows():
    output = opsmath(ROOT, *FACTS, "-k", "pattern").stdout
    assert "27 of 27 cases passed" in output


def test_each_naive_step_fails_on_its_pattern(tmp_path):
    examples = "derive_shapes: false\nexamples: [{shapes: {x: [2, 2]}}, {shapes: {x: [3, 301]}}]\n"
    write_files(tmp_path, {"op.yaml": SETTINGS.replace("[0]", "[1]") + examples})
    report = tmp_path / "report.xml"
    settings = f"--settings={tmp_path / 'op.yaml'}"
    opsmath(ROOT, *FACTS, settings, "-k", "example_2 or example-", f"--junitxml={report}", status=1)
    wrong = {
        case.get("name"): set(re.findall(r"\b(top|place|variance)\[", "".join(case.itertext())))
        for case in ElementTree.parse(report).iter("testcase")
    }
    assert wrong["example-float32-int32-2"] == set()
    assert "top" in wrong["pattern-float32-int32-negative_example_2"]
    assert "place" in wrong["pattern-float32-int32-ties_example_2"]
    assert "variance" in wrong["pattern-float32-int32-offset_example_2"]
    assert {"special-float32-int32-example_2", "wide-float32-int32-example_2"} <= set(wrong)


def test_reciprocal_is_allowed_its_own_error_and_the_standard_is_still_reported():
    case = {"dtypes": ["float32", "float32", "int32", "float32"], "shapes": {"x": [5, 64]}, "attributes": {"way": 2}}
    output = opsmath(ROOT, *FACTS, f"--case={json.dumps(case)}").stdout
    assert re.search(r"float32: worst error \d\.\d+e\+04 ULP; fails the precision standard, as in the case \S", output)


@pytest.mark.parametrize(
    ("kind", "dtype", "holds"),
    [
        ("negative", "float16", lambda x: x.max() < 0 and np.unique(x).size > 99),
        ("negative", "int8", lambda x: x.max() < 0),
        ("equal", "float32", lambda x: np.unique(x).size == 1),
        ("ties", "float32", lambda x: 1 < np.unique(x).size <= 4),
        ("ascending", "float16", lambda x: (np.diff(x, axis=0) >= 0).all() and (np.diff(x, axis=1) >= 0).all()),
        ("descending", "int64", lambda x: (np.diff(x.reshape(-1)) <= 0).all() and x[0, 0] > x[-1, -1]),
        ("offset", "float32", lambda x: x.mean() > 300 * x.std() > 0),
        ("sunken", "float32", lambda x: x.max() < -1e9),
        ("tiny", "float32", lambda x: 0 < np.abs(x).max() < 1e-6),
        ("large", "int32", lambda x: np.unique(x.astype(np.float32)).size < np.unique(x).size),
        ("sparse", "float32", lambda x: np.isnan(x).sum() == np.isposinf(x).sum() == np.isneginf(x).sum() == 1),
    ],
)
def test_a_pattern_is_what_its_name_says(kind, dtype, holds):
    assert holds(make_values(np.dtype(dtype), (3, 50_000), kind, (), 0, 0))
