"""The page of kernel APIs, and the errors that it promises."""

import os
import subprocess
import sys

import pytest

from opsmath.base.errors import OpsmathError
from opsmath.base.paths import ROOT
from opsmath.direct import compile_kernels

PAGE = ROOT / "docs" / "apis.md"


@pytest.mark.skipif(bool(os.environ.get("OPSMATH_SIM_SANITIZE")), reason="it runs no kernel, and is slow")
def test_the_page_is_current_and_every_name_on_it_has_a_test(tmp_path):
    command = [sys.executable, "-m", "tools.api_page", tmp_path / "apis.md"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    assert PAGE.read_text() == (tmp_path / "apis.md").read_text(), "run: .venv/bin/python -m tools.api_page"


def test_the_page_tells_what_runs_from_what_does_not():
    supported, lacking = PAGE.read_text().split("## Not supported")
    assert all(f"`{name}`" in supported for name in ["Add", "TPipe::InitBuffer", "Std::min", "TILING_KEY_IS", "vadd"])
    assert all(f"`{name}`" in lacking and f"`{name}`" not in supported for name in ["Conv3D", "Hccl", "MrgSort4"])
    assert all(f"`{name}`" in supported for name in ["Mmad", "Matmul::SetTensorA", "REGIST_MATMUL_OBJ"])
    assert "`IssueLanewise`" not in supported


def test_a_lacking_api_is_named_but_a_kernels_own_function_is_not_mistaken_for_it():
    with pytest.raises(OpsmathError) as error:
        compile_kernels("""
            #include "kernel_operator.h"
            void Scatter(const AscendC::LocalTensor<half>&) {}
            void Compute(AscendC::LocalTensor<half> x)
            {
                Scatter(x);
                AscendC::Prelu<half, true>(x, x);
                AscendC::Gemm(x, x);
            }""")
    errors = [line for line in str(error.value).splitlines() if "error:" in line]
    assert [line.rpartition(": ")[2] for line in errors] == ["Prelu is not supported", "Gemm is not supported"]
