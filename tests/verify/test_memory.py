"""Large cases: how much memory they take, and what is said of one that cannot fit."""

import resource
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opsmath.base.paths import ROOT
from opsmath.cases.reference import Reference
from opsmath.verify.allowance import Allowance
from opsmath.verify.formula import Formula
from opsmath.verify.precision import Tolerance, compare
from support.cli import build


def test_a_case_that_cannot_fit_is_refused_by_name_and_the_others_run(tmp_path):
    rows = [f'{name},"(({size},),)","(\'float32\',)"' for name, size in (("vast", 2**31), ("small", 9))]
    (tmp_path / "cases.csv").write_text("\n".join(["testcase_name,input_shapes,input_dtypes", *rows]))
    build("floor")
    result = subprocess.run(
        [sys.executable, "-m", "opsmath", "--verify", "--backend=sim", "--ops=floor", f"--cases={tmp_path}/cases.csv"],
        cwd=ROOT,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (7 << 30, 7 << 30)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 1
    assert "the case file-float32-vast, of 2,147,483,648 elements, does not fit in memory: it needs" in result.stdout
    assert "1 of 2 cases passed" in result.stdout
    assert "host code ran without AddressSanitizer" in result.stdout


@pytest.mark.parametrize("dtype", [np.float32, np.int32])
def test_the_reference_and_the_comparison_hold_little_beside_the_result(dtype):
    x = np.arange(2**23).astype(dtype)
    tracemalloc.start()
    (expected,) = Reference("negative", np.negative)([x], {}, ())
    found = compare(x, expected, Tolerance(None, 0, lambda: True))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.fault.startswith(f"{x.size - 1} of {x.size} elements differ")
    np.testing.assert_array_equal(expected, -x)
    assert peak < expected.nbytes + 4 * x.size


def test_estimating_a_sound_kernels_error_holds_little_beside_the_result(monkeypatch):
    monkeypatch.setattr("opsmath.cases.memory.PIECE", 2**13)
    a, b, c = inputs = list(np.random.default_rng(0).uniform(-5, 5, (3, 2**20)).astype(np.float32))
    reference, actual = Reference("", lambda a, b, c: a * b + c), a * b + c
    (expected,) = reference(inputs, {}, ())

    def judge():
        allowance = Allowance(Formula(reference, inputs, {}, (), 0, expected), actual.dtype)
        return compare(actual, expected, Tolerance(None, 0, lambda: False, allowance))

    judge()  # NumPy imports parts of itself at their first use, which takes as much as the comparison
    tracemalloc.start()
    found = judge()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found.worst_ulp > 1000, found.fault) == (True, "")
    assert peak < 2 * actual.size


@given(
    st.integers(0, 99), st.integers(1, 70), st.sampled_from([None, 0, 1]), st.sampled_from(["f2", "i2"]), st.booleans()
)
def test_the_verdict_does_not_depend_on_the_size_of_a_piece(seed, piece, ulp, dtype, truncates):
    random = np.random.default_rng(seed)
    expected = random.uniform(1, 900, 200)
    actual = expected.astype(dtype)
    bits = actual.view("u2")
    bits -= (actual > expected) if truncates else random.integers(0, 4, 200).astype("u2") ** (seed % 5)
    formula = Formula(Reference("", np.positive), [expected], {}, (), 0, expected)
    tolerance = Tolerance(ulp, seed % 2, lambda: False, Allowance(formula, actual.dtype))
    whole = compare(actual, expected, tolerance)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("opsmath.cases.memory.PIECE", piece)
        parts = compare(actual, expected, tolerance)
    assert (parts.worst_ulp, parts.meets_standard) == (whole.worst_ulp, whole.meets_standard)
    assert bool(parts.fault) == bool(whole.fault)
    assert ulp is None or parts == whole
