"""The page of kernel APIs, and the errors that it promises."""

import pytest

from opsmath.api_page import PAGE, api_page
from opsmath.direct import compile_kernels
from opsmath.errors import OpsmathError


def test_the_page_is_current():
    assert PAGE.read_text() == api_page(), "run: python -m opsmath.api_page"


def test_the_page_tells_what_runs_from_what_does_not():
    supported, lacking = PAGE.read_text().split("## Not supported")
    assert all(f"`{name}`" in supported for name in ["Add", "TPipe::InitBuffer", "Std::min", "TILING_KEY_IS", "vadd"])
    assert all(f"`{name}`" in lacking and f"`{name}`" not in supported for name in ["Matmul", "TransData", "Scatter"])
    assert "`IssueLanewise`" not in supported


def test_a_lacking_api_is_named_but_a_kernels_own_function_is_not_mistaken_for_it():
    with pytest.raises(OpsmathError) as error:
        compile_kernels("""
            #include "kernel_operator.h"
            void Scatter(const AscendC::LocalTensor<half>&) {}
            void Compute(AscendC::LocalTensor<half> x)
            {
                Scatter(x);
                AscendC::SoftmaxFlash<half, true>(x, x);
                AscendC::Mmad(x, x);
            }""")
    errors = [line for line in str(error.value).splitlines() if "error:" in line]
    assert [line.rpartition(": ")[2] for line in errors] == ["SoftmaxFlash is not supported", "Mmad is not supported"]
