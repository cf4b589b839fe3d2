"""The APIs that only give a value, against Python's arithmetic and the values that the manual states."""

import math

import numpy as np
import pytest

from opsmath.direct import compile_kernels

ROUNDED_UP = [(0, 8), (1, 8), (8, 8), (9, 8), (1000, 7)]
VALUES = {
    **{
        f"{name}({value}, {divisor})": math.ceil(value / divisor)
        for name in ("DivCeil", "ConstCeil", "Ceil", "CeilDivision")
        for value, divisor in ROUNDED_UP
    },
    **{f"AlignUp({value}, {unit})": value + -value % unit for value, unit in ROUNDED_UP},
    "CeilDivision(5, 0)": 0,
    **{f"CountLeadingZero({value}ULL)": 64 - value.bit_length() for value in (0, 0xFFFF, 2**56 + 32, 2**64 - 1)},
    **{
        f"{scope}{function.__name__}({left}, {right})": function(left, right)
        for scope in ("Std::", "::")
        for function in (min, max)
        for left, right in [(-3, 2), (2, -3), (1.5, 2.5), (2**40, 2**41)]
    },
    "::min(2, 1.5)": 1.5,
    "::max(1, 1.5)": 1.5,
    **{f"{scope}abs({value})": abs(value) for scope in ("Std::", "::") for value in (-3, 4, -2.5, -(2**40))},
    "Std::sqrt(2.0F)": np.sqrt(np.float32(2)),
    "::sqrt(2.0F)": np.sqrt(np.float32(2)),
    **{f"Std::is_floating_point<{name}>::value": True for name in ("float", "const float", "volatile double", "half")},
    **{f"Std::is_floating_point<{name}>::value": False for name in ("int", "bool", "double*", "float&", "void")},
    "IsSameType<half, half>::value": True,
    "IsSameType<half, bfloat16_t>::value": False,
    "sizeof(Conditional<true, int8_t, float>::type)": 1,
    "sizeof(Conditional<false, int8_t, float>::type)": 4,
    "SupportType<float, half, float>()": True,
    "SupportType<int32_t, half, float>()": False,
    **{f"{hint}({value})": bool(value) for hint in ("likely", "unlikely") for value in (0, 7, 0.5)},
    # Those of a kernel that runs on vector cores alone.
    "GetSubBlockIdx()": 0,
    "get_subblockid()": 0,
    "GetSubBlockNum()": 1,
    "get_subblockdim()": 1,
    "GetTaskRatio()": 1,
    "GetTaskRation()": 1,
    "GetDataBlockSizeInBytes()": 32,
    "[] { uint32_t version = 0; GetArchVersion(version); return version; }()": 0x220,
    "(ICachePreLoad(2), GetICachePreloadStatus())": 0,
    **{f"DataFormat::{name}": number for number, name in enumerate(["ND", "NZ", "NCHW", "NC1HWC0", "NHWC"])},
    **{f"CacheRwMode::{name}": number for number, name in enumerate(["READ", "WRITE", "RW"], 1)},
    "IsSameType<__fp16, half>::value && IsSameType<__bf16, bfloat16_t>::value": True,
    "SupportBytes<half, 2, 4>() && !SupportBytes<int8_t, 2, 4>()": True,
    "Std::ceil_division(1000, 7)": 143,
    "Std::ceil_align(1000, 7)": 1001,
    "GetPhyType(TPosition::VECOUT) == Hardware::UB && GetPhyType(TPosition::B1) == Hardware::L1": True,
    "GetShapeSize(ShapeInfo(ASCENDC_SHAPE(2, 6, 7 * uint32_t(GetBlockNum()))))": 126,
    "AscendCUtils::GetC0Count(2)": 16,
    "AscendCUtils::GetC0Size() + AscendCUtils::GetBitSize(4) + AscendCUtils::GetDefaultBlockNum()": 32 + 32 + 8,
    "[] { if IMPL_MODE_IS(KEEP_FP16) { return 1; } return 2; }()": 2,
    "[y] { ENABLE_DETERMINISTIC(); OOMInit(); OOMCheckAddrRange(y, 8); return TILING_KEY_LIST(5, 6, 7, 0); }()": True,
    "[] { SetCastOverflowMode<true>(); const auto bits = get_ctrl(); SetCastOverflowMode<false>(); "
    "return bits ^ get_ctrl(); }()": 2**59,
    "sff0(0b0111) * 10 + sff1(0b10000)": 34,
    "bcnt0(0xFF) * 100 + bcnt1(0xFF)": 5608,
    "clz(0xFF) * 100 + sflbits(-256)": 5655,
    # The manual's examples of layouts.
    "Crd2Idx(MakeCoord(1, 2, 3), MakeShape(3, 4, 5), MakeStride(20, 5, 1))": 33,
    "Crd2Idx(MakeCoord(11, 12), MakeLayout(MakeShape(MakeShape(2, 4), MakeShape(3, 5)), "
    "MakeStride(MakeStride(3, 6), MakeStride(1, 24))))": 129,
    "decltype(Layout<Shape<Std::Int<3>, Std::Int<5>>, Stride<Std::Int<9>, Std::Int<2>>>()(Std::Int<7>()))::value": 13,
    "is_layout<Layout<Shape<>, Stride<>>>::value && !is_layout<Shape<>>::value": True,
    "is_tensorTrait<TensorTrait<half>>::value && !is_tensorTrait<half>::value": True,
}
BLOCKS = 3
ROW = len(VALUES) + -len(VALUES) % 8  # whole cache lines


@pytest.fixture(scope="module")
def kernels():
    statements = "".join(f"*y = double({expression}); ++y;\n" for expression in VALUES)
    return compile_kernels(f"""
        #include "kernel_operator.h"
        using namespace AscendC;
        extern "C" __global__ __aicore__ void evaluate(double* y)
        {{
            y += GetBlockIdx() * {ROW};
            {statements}
        }}""")


def test_every_core_gets_the_values(kernels):
    y = np.full((BLOCKS, ROW), np.nan)
    kernels.run("evaluate", y, blocks=BLOCKS)
    for row in y[:, : len(VALUES)].tolist():
        assert dict(zip(VALUES, row, strict=True)) == VALUES
