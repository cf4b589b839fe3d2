"""What the sanitizer and the compiler say to a misuse of Matmul."""

import numpy as np
import pytest

from opsmath.base.errors import OpsmathError
from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role
from support import matmuls
from support.twins import documented_rules, read_cases

CASES = read_cases(matmuls.FOLDER / "matmul_faults.h")


@pytest.fixture(scope="module")
def kernels():
    return matmuls.compiled()


def launch(kernels, name, faulty, matrices=None, **options):
    matrices = np.zeros(12 * 1024, np.float16) if matrices is None else matrices
    system = Tensor(np.empty(2 * matmuls.UB_BYTES, np.uint8), Role.WORKSPACE, "system")
    return kernels.launch(name, matrices, system, faulty, **options)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_fault_is_found_and_its_twin_is_clean(kernels, case):
    assert launch(kernels, case.name, False).report == ""
    run = launch(kernels, case.name, True)
    found = [(each.rule, {each.line, each.other_line}) for each in run.findings]
    assert found == [(case.rule, {case.line, case.other_line})], run.report
    assert run.failed == documented_rules()[case.rule]


@pytest.mark.parametrize("faulty", [False, True])
def test_a_forbidden_transpose_stops_a_kernel_that_goes_on_past_errors(kernels, monkeypatch, faulty):
    monkeypatch.setenv("OPSMATH_SIM_ON_ERROR", "continue")
    matrices = np.ones(12 * 1024, np.float16)
    launch(kernels, "transpose_that_the_type_forbids", faulty, matrices)
    assert (matrices == 1).all() == faulty


@pytest.mark.parametrize(
    ("name", "kernel_type", "cause"),
    [
        ("no_end", "AIC_ONLY", "must define ASCENDC_CUBE_ONLY"),
        ("no_end", "AIV_ONLY", "REGIST_MATMUL_OBJ needs a cube core"),
        ("no_init", "AIV_ONLY", "IterateAll needs a cube core"),
    ],
)
def test_a_kernel_that_starts_the_wrong_cores_is_told(kernels, name, kernel_type, cause):
    run = launch(kernels, name, False, kernel_type=kernel_type)
    assert run.rules == ["matmul-unsupported"]
    assert cause in run.report


REFUSED = {
    "Matmul<Halves, Floats, Floats>": "must have one type",
    "Matmul<Halves, Halves, Of<GM, ND, int32_t>>": "gives no C of this type",
    "Matmul<Of<GM, COLUMN_MAJOR, half>, Halves, Floats>": "takes A and B as ND, NZ or SCALAR",
    "MatmulImpl<Halves, Halves, Of<CO1, ND, float>>": "a C at CO1 must be NZ",
    "Matmul<Halves, Halves, Of<CO1, NZ, float>>": "need ASCENDC_CUBE_ONLY",
    "Matmul<Halves, Halves, Floats, Floats, kSplit>": "isEnableChannelSplit needs",
    "Matmul<Halves, Halves, Floats, Floats, kNorm, MatmulCallBackFunc<>, Impl::Detail::SplitMMatmulPolicy>": "the A2's "
    "Matmul has MatmulPolicy",
    "MatmulTypeWithScale<TPosition::GM, TPosition::GM, CubeFormat::ND, half>": "only the Ascend 950's cube unit",
}


def test_types_that_do_not_go_together_are_compile_errors():
    source = f"""#include "{matmuls.FOLDER}/matmul_calls.h"
        constexpr auto GM = TPosition::GM, CO1 = TPosition::CO1;
        constexpr auto ND = CubeFormat::ND, NZ = CubeFormat::NZ, COLUMN_MAJOR = CubeFormat::COLUMN_MAJOR;
        template <auto position, auto format, typename T> using Of = MatmulType<position, format, T>;
        using Halves = Of<GM, ND, half>;
        using Floats = Of<GM, ND, float>;
        void Refused() {{ Matmul<Halves, Halves, Floats>().SetAntiQuantScalar(0, 1);
        {" ".join(f"{{ {spelled} object; }}" for spelled in REFUSED)} }}
        void WithoutTilings(TPipe* pipe, Matmul<Halves, Halves, Floats>* mm)
        {{ REGIST_MATMUL_OBJ(pipe, nullptr, mm[0], mm[1], mm[2], mm[3], mm[4], mm[5]); }}"""
    with pytest.raises(OpsmathError) as error:
        compile_kernels(source)
    causes = (*REFUSED.values(), "SetAntiQuantScalar is not supported", "needs a pointer to a tiling after each object")
    assert [cause for cause in causes if cause not in str(error.value)] == []
