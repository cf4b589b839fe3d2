"""--verify on matrix products: it finds their boundaries, and allows a float32 sum's error but no more."""

import numpy as np
import pytest

from opsmath.build.packages import build_together
from opsmath.build.request import build_request, for_verifying
from opsmath.options import Options
from opsmath.verify.result import Verdict
from opsmath.verify.run import verify
from support.cli import copy_operator, edit
from support.numpy_kernels import ALL, BF16, F32, Kernel, fault_of

PLANTED = """
    if (tilingData.transposeA && !tilingData.transposeB && tilingData.k == 1025) { --tilingData.k; }
    if (tilingData.transposeB && tilingData.n == 257) { tilingData.hasBias = 0; }
    if (!tilingData.transposeA && tilingData.m == 97) { --tilingData.m; }
    op.Init("""
FAULTS = {
    "a dropped tail of K": lambda m, n, k: k == 1025,
    "a forgotten bias": lambda m, n, k: n == 257,
    "a dropped row": lambda m, n, k: m == 97,
}


def lengths(case):
    m, k = case.shapes["x1"][:: -1 if case.attributes.get("transpose_x1") else 1]
    return m, case.shapes["x2"][0 if case.attributes.get("transpose_x2") else 1], k


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    """In bfloat16, whose rounding hides the most."""
    workspace = tmp_path_factory.mktemp("products")
    folder = copy_operator("mat_mul", workspace / "math")
    edit(folder / "op_host/mat_mul_def.cpp", "ge::DT_FLOAT, ge::DT_FLOAT16, ", "")
    edit(folder / "op_kernel/mat_mul.cpp", "    op.Init(", PLANTED)
    options = Options(ops=("mat_mul",), workspace=workspace, backend="sim", keywords="boundary")
    request = for_verifying(build_request(options))
    return verify(build_together(request, request.search.with_kernels(options.ops)), options)[0]


def test_faults_just_past_a_boundary_are_found_and_no_other_call_fails(faulty):
    failing = [lengths(case) for case, outcome in faulty.outcomes if outcome.faults]
    causes = {tuple(name for name, holds in FAULTS.items() if holds(*each)) for each in failing}
    assert causes == {(name,) for name in FAULTS}
    assert {problem.fault.verdict for problem in faulty.problems} == {Verdict.WRONG}
    assert any("k at 64, 128, 256, 512" in note for note in faulty.notes)


def test_the_fixpipe_that_stored_a_wrong_element_is_named(faulty):
    assert all("ube core 0" in str(problem) and "Fixpipe at " in str(problem) for problem in faulty.problems)


def in_steps(a, b, step, sums=F32):
    total = np.zeros((len(a), len(b)), sums)
    for start in range(0, a.shape[1], step):
        total = (total.astype(F32) + a[:, start : start + step] @ b[:, start : start + step].T).astype(sums)
    return total


def with_bits(x, bits):
    fraction, exponent = np.frexp(x)
    return np.ldexp(np.rint(fraction * 2**bits) / 2**bits, exponent)


def in_torch(a, b):
    import torch

    return torch.nn.functional.linear(torch.as_tensor(a), torch.as_tensor(b), torch.zeros(len(b)).double()).numpy()


REFERENCES = [lambda a, b: a @ b.T, lambda a, b: np.dot(a, b.T), in_torch]


@pytest.mark.parametrize("kind", ["ordinary", "wide", "special", "equal", "ties", "offset", "ascending", "sparse"])
@pytest.mark.parametrize("dtype", ALL)
def test_sums_in_float32_pass_in_any_order(dtype, kind):
    for reference, step, shape in zip(REFERENCES, (1, 16, 1), ((11, 2003), (19, 700), (30, 37)), strict=True):
        kernel = Kernel(reference, lambda a, b, step=step: in_steps(a, b, step))
        assert fault_of(kernel, dtype, shape, kind) == ""


@pytest.mark.parametrize(
    ("function", "dtypes", "depth"),
    [
        pytest.param(lambda a, b: a[:, :-1] @ b[:, :-1].T, ALL, 2049, id="without the last term"),
        pytest.param(lambda a, b: with_bits(a, 11) @ with_bits(b, 11).T, [F32], 1024, id="HF32"),
        pytest.param(lambda a, b: in_steps(a, b, 64, BF16), [BF16], 1024, id="sums in bfloat16"),
    ],
)
def test_less_than_that_fails(function, dtypes, depth):
    kernel, rows = Kernel(REFERENCES[0], function, (-1, 1)), int(500 / depth**0.5)  # too few for BLAS's threads
    assert [dtype for dtype in dtypes if not fault_of(kernel, dtype, (rows, depth))] == []


@pytest.mark.parametrize("reference", REFERENCES[1:])
def test_other_spellings_of_a_product_are_as_strict(reference):
    kernel = Kernel(reference, lambda a, b: with_bits(a, 17) @ with_bits(b, 17).T, (-1, 1))
    assert fault_of(kernel, F32, (40, 37))
