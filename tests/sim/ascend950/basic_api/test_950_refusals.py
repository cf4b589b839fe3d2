"""What each chip refuses of the basic API, by name."""

import re

import pytest

from opsmath.base.errors import OpsmathError
from opsmath.build.diagnose import explain
from opsmath.direct import compile_kernels
from support.vector_calls_950 import CHIP

PRELUDE = """
#include "kernel_operator.h"
using namespace AscendC;
LocalTensor<float> f; LocalTensor<int8_t> b; LocalTensor<int16_t> s; GlobalTensor<float> g; float scalar;
"""
NOT_ON_THE_A2 = {
    "Neg(f, f, 8)": "Neg",
    "Truncate<float, RoundMode::CAST_RINT>(f, f, 8)": "Truncate",
    "AtomicAdd(&scalar, 1.0F)": "AtomicAdd",
    "Mutex::Lock<PIPE_V>(0)": "Mutex",
    "Scatter(f, f, s, 0, 8)": "Scatter",
    "Nop<2>()": "Nop",
    "ResetCtrlSpr<48, 48>()": "ResetCtrlSpr",
    "LoopModeParams loops": "LoopModeParams",
    "DataCopyPad<float, PaddingMode::Compact>(g, f, DataCopyExtParams())": "PaddingMode",
    "NdDmaParams<float, 2> params": "NdDmaParams",
    "ExpConfig config": "ExpConfig",
    "MicroAPI::MaskReg mask": "MaskReg",
    "Reg::RegTensor<float> values": "Reg::RegTensor",
    "Simt::Dim3 threads": "Dim3",
    "asc_vf_call<Function>()": "asc_vf_call",
    "__VEC_SCOPE__ {}": "__VEC_SCOPE__",
}
# The compiler knows nothing of these, so the build's own line has to say it.
UNDECLARED_ON_THE_A2 = {
    "LocalTensor<hifloat8_t> x": "it: hifloat8_t is",
    "complex32 x": "it: complex32 is",
    "float4 x": "it: float4 is",
    "AscendC::Complex<float> x": "it: Complex is",
    "auto x = DivAlgo::INTRINSIC": "it: DivAlgo is",
    "constexpr ClampConfig x{}": "it: ClampConfig is",
    "using Reg::LoadAlign": "it: Reg::LoadAlign is",
    "MicroAPI::UnalignReg x": "it: MicroAPI::UnalignReg is",
    "constexpr Reg::DivSpecificMode x{}": "it: Reg::DivSpecificMode is",
    "Simt::ThreadBarrier()": "it: Simt::ThreadBarrier is",
    "Adds(f, 1.0F, f, 8)": "further forms",
    "Copy(f, f, 8)": "further forms",
}
NOT_ON_THE_950 = {
    "Mul(b, b, b, 8)": "Mul on the Ascend 950 takes only",
    "Subs(f, 1.0F, 2.0F, 8)": "one of src0 and src1 must be a tensor",
    "ReduceSum(s, s, s, 8)": "ReduceSum on the Ascend 950 takes only",
    "ShiftLeft(s, s, b, 8)": "ShiftLeft by a tensor on the Ascend 950 takes only",
    "GetReduceRepeatMaxMinSpr(scalar, scalar)": "GetReduceRepeatMaxMinSpr is not supported",
    "SetCtrlSpr<56, 56>(1)": "a kernel can set only bits",
    "MultiCopyLoopInfo<6> loops": "from 1 to 5 dimensions",
    "Mmad(f, f, f)": "no cube unit for the Ascend 950: Mmad",
    "GetSsbufBaseAddr()": "GetSsbufBaseAddr is not supported",
}


def complaints(source, chip=None):
    with pytest.raises(OpsmathError) as refusal:
        compile_kernels(PRELUDE + source, chip=chip)
    return "\n".join(line.partition("error: ")[2] for line in str(refusal.value).splitlines())


def test_the_a2_refuses_the_950s_names():
    said = complaints(f"void Function() {{ {'; '.join(NOT_ON_THE_A2)}; }}")
    assert [name for name in NOT_ON_THE_A2.values() if f": {name} is not supported" not in said] == []


def test_the_a2_refuses_the_950s_functions():
    said = complaints("__simd_vf__ void OnRegisters();\n__simt_vf__ void OnThreads();")
    assert "__simd_vf__ is not supported" in said
    assert "__simt_vf__ is not supported" in said


def test_a_build_for_the_a2_says_whose_a_type_or_an_overload_is(tmp_path):
    statements = [*UNDECLARED_ON_THE_A2, "Absent x"]
    with pytest.raises(OpsmathError) as refusal:
        compile_kernels(PRELUDE + "".join(f"void F{n}() {{ {text}; }}\n" for n, text in enumerate(statements)))
    first_errors = {}
    for line in re.sub("[\u2018\u2019]", "'", str(refusal.value)).splitlines():
        if place := re.match(r".*\.cpp:(\d+):\d+: error:", line):
            first_errors.setdefault(place[1], line)
    *errors, typo = first_errors.values()
    for error, words in zip(errors, UNDECLARED_ON_THE_A2.values(), strict=True):
        assert f"only the Ascend 950 has {words}" in str(explain(error, tmp_path, soc="ascend910b"))
        assert "950 has" not in str(explain(error, tmp_path, soc="ascend950"))
    assert "950 has" not in str(explain(typo, tmp_path, soc="ascend910b"))


def test_an_a2_kernel_may_mention_such_names_or_have_its_own():
    compile_kernels(f"""{PRELUDE}
        template <typename T> void Unused(LocalTensor<T> x, T* address) {{ Neg(x, x, 8); AtomicAdd(address, T(1)); }}
        void Subs(LocalTensor<float> x) {{ Adds(x, x, -1.0F, 8); }}
        namespace AscendC {{ struct Mutex {{ static void Lock() {{}} }}; void Own() {{ Mutex::Lock(); }} }}
        void Function() {{ Subs(f); AscendC::Mutex::Lock(); }}
    """)


def test_the_950_refuses_what_its_manual_does_not_list():
    said = complaints(f"void Function() {{ {'; '.join(NOT_ON_THE_950)}; }}", CHIP)
    assert [reason for reason in NOT_ON_THE_950.values() if reason not in said] == []
