"""The host's queries for temporary sizes, and the scratch that the calls on rows and shapes are held to."""

import subprocess

import numpy as np
import pytest

from opsmath.base.tools import find_compiler
from support.shapes import call, fault

PRELUDE = """
#include <cstdio>
#include "kernel_tiling/kernel_tiling.h"
#include "tiling/tiling_api.h"
using namespace AscendC;
using namespace ge;
const platform_ascendc::PlatformAscendC chip(nullptr);
const Shape matrix({40, 100}), wide({40, 128}), column({40, 1}), row({1, 128}), scalar({1}), norm({2, 20, 104, 100});
const Shape block({5, 4, 64});
const auto AR = ReducePattern::AR, RA = ReducePattern::RA;
optiling::SoftMaxTiling split;
optiling::PadTiling pad;
RmsNormTiling rms;
optiling::ConfusionTransposeTiling heads;
const Shape plain({1, 16, 2, 4, 4}), blocked({1, 2, 1, 4, 4, 16}), fractal({2, 1, 4, 4, 1, 16, 16});
const auto NCDHW = DataFormat::NCDHW, HWC0 = DataFormat::NDC1HWC0, Z = DataFormat::FRACTAL_Z_3D;
uint32_t a, b;
"""
# The maximum and the minimum, worked out by hand from the vendor's public tiling sources for the A2.
SIZES = {
    "ReduceSum(matrix, DT_FLOAT, AR, true, false": (10240, 10240),
    "ReduceSum(wide, DT_FLOAT, AR, true, false": (10240, 10240),
    "ReduceSum(row, DT_FLOAT, AR, true, false": (512, 512),
    "ReduceSum(Shape({40, 64}), DT_FLOAT, AR, true, false": (0, 0),
    "ReduceSum(matrix, DT_FLOAT, AR, true, true": (0, 0),
    "ReduceSum(matrix, DT_FLOAT, RA, true, false": (13312, 13312),
    "ReduceMean(Shape({32, 100}), DT_FLOAT, RA, true, false": (6656, 6656),
    "ReduceMax(matrix, DT_FLOAT, AR, true, false": (10240, 10240),
    "ReduceMax(matrix, DT_FLOAT16, AR, true, false": (1280, 1280),
    "ReduceMin(Shape({40, 8}), DT_FLOAT, AR, true, false": (0, 0),
    "ReduceMin(matrix, DT_FLOAT16, RA, true, false": (7168, 7168),
    "ReduceProd(matrix, DT_FLOAT, AR, true, false": (1792, 1792),
    "ReduceProd(matrix, DT_FLOAT, AR, true, true": (256, 256),
    "ReduceAny(matrix, DT_UINT8, AR, true, true": (1536, 1536),
    "ReduceAll(matrix, DT_UINT8, RA, true, false": (4096, 4096),
    "ReduceXorSum(matrix, 2, false": (24000, 24000),
    "ReduceXorSum(scalar, 2, true": (512, 512),
    "Sum(10000, 2, false": (160, 160),
    "Mean(100, 2, 4, false": (480, 480),
    "Mean(10000, 4, 4, false": (160, 160),
    "CumSum(wide, 2, true, false": (36864, 12288),
    "CumSum(wide, 2, false, false": (20480, 20480),
    "CumSum(wide, 4, false, false": (0, 0),
    "BroadCast(chip, column, matrix, 1, false": (18336, 12192),
    "BroadCast(chip, column, wide, 4, false": (1280, 256),
    "BroadCast(chip, row, wide, 4, false": (32, 32),
    "BroadCast(chip, Shape({4, 1}), Shape({4, 16}), 2, false": (256, 512),
    "Select(matrix, scalar, 4, wide, 1, false": (12512, 12512),
    "SelectWithBytesMask(scalar, Shape({100, 128}), 4, Shape({100, 128}), 1, true": (26112, 8704),
    "Pad(matrix, 2": (256000, 1024),
    "LayerNorm(norm, 4, false": (50240, 1568),
    "LayerNorm(norm, 4, true": (33600, 1152),
    "LayerNorm(matrix, 2, false, true, false": (36896, 1952),
    "Normalize(matrix, 4, 2, false, true, false": (36736, 896),
    "LayerNormGrad(norm, 2, false": (194688, 74880),
    "LayerNormGradBeta(norm, 4, false": (33280, 832),
    "RmsNorm(Shape({2, 20, 112}), 2": (36032, 928),
    "DeepNorm(Shape({2, 20, 104}), 4, false, false": (50240, 1568),
    "GroupNorm(Shape({2, 8, 3, 3}), 2, false, 4": (3136, 448),
    "BatchNorm(Shape({8, 4, 16}), Shape({8, 4, 16}), 2, false": (6656, 2048),
    "WelfordUpdate(Shape({1, 200}), 2, 4, false, false": (3072, 768),
    "WelfordFinalize(Shape({200}), 4, false": (2112, 1024),
    "AscendQuant(matrix, 2": (8000, 512),
    "AscendDequant(wide, 4": (21280, 1312),
    "AscendAntiQuant(wide, row, false, DT_INT8, DT_BF16": (11264, 11264),
    "AscendAntiQuant(wide, column, true, DT_INT8, DT_BF16": (12800, 12800),
    "AscendAntiQuant(wide, scalar, true, DT_INT8, DT_BF16": (20480, 1024),
    "AscendAntiQuant(wide, row, false, DT_INT8, DT_FLOAT16": (0, 0),
    "DropOut(matrix, 2, false": (32000, 512),
    "TopK(chip, 64, 4, false, false, TopKMode::TOPK_NORMAL, true, 4": (1280, 1280),
    "TopK(chip, 32, 4, false, false, TopKMode::TOPK_NSMALL, false, 4": (2112, 2112),
    "Transpose(Shape({1, 2, 60, 32}), 2, 1": (2048, 512),
    "ConfusionTranspose(Shape({1, 2, 60, 32}), 4, 5": (2048, 2048),
    "Transpose(wide, 4, 7": (0, 0),
    "TransData(chip, plain, blocked, DT_FLOAT16, {NCDHW, HWC0}": (1088, 1088),
    "TransData(chip, blocked, plain, DT_BF16, {HWC0, NCDHW}": (1536, 1536),
    "TransData(chip, plain, fractal, DT_INT16, {NCDHW, Z}": (17408, 17408),
    "TransData(chip, fractal, plain, DT_INT16, {Z, NCDHW}": (32768, 32768),
}
SEPARATE_SIZES = {
    "SoftMax(wide, 4, false)": (32000, 800),
    "LogSoftMax(wide, 2, false)": (33280, 832),
    "SoftMaxGrad(wide, 2, false, false)": (76800, 1920),
    "SoftMaxGrad(wide, 4, false, false)": (33280, 832),
    "SoftMaxFlash(wide, 4, false, false)": (32000, 800),
    "SoftMaxFlash(wide, 4, true, false)": (46080, 1152),
    "SoftMaxFlashV2(wide, 4, 4, true)": (11520, 288),
    "SoftMaxFlashV2(wide, 2, 4, true, true)": (32000, 6400),
    "SoftMaxFlashV2(wide, 2, 4, true, false, true)": (33280, 13312),
    "SoftMaxFlashV2(Shape({32, 1024}), 4, 4, true, true)": (4352, 4352),
}
VECTOR = "GetReduceSumMaxMinTmpSize(Shape({8320}), DT_FLOAT, ReducePattern::R, true, false, a, b)"
ANSWERS = {
    **{f"Get{query.replace('(', 'MaxMinTmpSize(', 1)}, a, b)": sizes for query, sizes in SIZES.items()},
    **{
        f"a = Get{query.replace('(', 'MaxTmpSize(', 1)}, b = Get{query.replace('(', 'MinTmpSize(', 1)}": sizes
        for query, sizes in SEPARATE_SIZES.items()
    },
    VECTOR: (32768, 32768),
    "a = GetSortTmpSize(chip, 128, 2), b = GetConcatTmpSize(chip, 128, 2)": (1024, 0),
    "GetMeanTmpBufferFactorSize(2, a, b)": (1, 0),
    "GetAscendQuantTmpBufferFactorSize(a, b)": (2, 0),
    "GetAscendDequantTmpBufferFactorSize(wide, a, b)": (1, 200),
    "GetAscendAntiQuantTmpBufferFactorSize(wide, row, false, DT_INT8, DT_BF16, a, b)": (0, 11264),
    "SoftMaxTilingFunc(block, 4, 9 * 544, split), a = split.get_splitM(), b = split.get_rangeM()": (8, 2),
    "a = split.get_tailM(), b = IsBasicBlockInSoftMax(split, 4)": (4, False),
    "SoftMaxGradTilingFunc(block, 2, 4096, split), a = split.get_splitM(), b = split.get_tailM()": (3, 2),
    "a = GetRmsNormTilingInfo(block, block, 256, 4, rms), b = GetRmsNormTilingInfo(block, block, 288, 4, rms)": (0, 1),
    "GetRmsNormTilingInfo(block, Shape({5, 4, 60}), 288, 4, rms), a = rms.hLength, b = rms.originalHLength": (64, 60),
    "a = rms.bLength, b = rms.sLength": (5, 4),
    "GetRmsNormTilingInfo(block, block, 1600, 4, rms), a = rms.mainBsLength, b = rms.loopRound": (6, 3),
    "a = rms.inputTailPos + rms.tailBshLength, b = 1 / rms.reciprocalOfHLength": (5 * 4 * 64, 64),
    "a = b = 7, GetSortMaxMinTmpSize(row, DT_FLOAT, DT_UINT32, false, {SortType::MERGE_SORT}, a, b)": (7, 7),
    "PadTilingFunc(wide, matrix, 1024, 2, pad), a = pad.get_srcWidth(), b = pad.get_srcOriWidth()": (128, 100),
    "GetSoftMaxFlashV3MaxMinTmpSize(wide, 2, 4, a, b, true)": (57600, 1440),
    "SoftMaxFlashV3TilingFunc(wide, 2, 4, 3 * 1440, split, true), a = split.get_splitM(), b = split.get_srcK()": (
        3,
        128,
    ),
    "SoftMaxFlashTilingFunc(wide, 4, 3 * 1152, split, true), a = split.get_splitM(), b = split.get_srcM()": (3, 40),
    "a = GetTransDataMaxMinTmpSize(chip, plain, blocked, DT_FLOAT, {NCDHW, HWC0}, a, b), "
    "b = GetTransDataMaxMinTmpSize(chip, Shape({1, 17, 2, 4, 4}), blocked, DT_BF16, {NCDHW, HWC0}, a, b)": (0, 0),
    "GetConfusionTransposeTilingInfo(norm, 512, 2, 3, heads), a = heads.get_shapeN(), b = heads.get_scene()": (20, 3),
    "GetConfusionTransposeOnlyTilingInfo(wide, 0, 2, heads), a = heads.get_shapeS(), b = heads.get_shapeB()": (40, 1),
}


def test_tiling_is_told_the_toolkits_sizes(simulator, tmp_path):
    body = "".join(f'{query}; printf("%u %u\\n", a, b);\n' for query in ANSWERS)
    (tmp_path / "sizes.cpp").write_text(f"{PRELUDE} int main() {{ {body} }}")
    links = f"-L{simulator.lib}", f"-Wl,-rpath,{simulator.lib}", "-lregister"
    subprocess.run([find_compiler().path, f"-I{simulator.include}", "sizes.cpp", *links], cwd=tmp_path, check=True)
    lines = subprocess.check_output([tmp_path / "a.out"], text=True).splitlines()
    assert {query: tuple(map(int, line.split())) for query, line in zip(ANSWERS, lines, strict=True)} == ANSWERS


def test_a_query_also_sizes_the_work_of_the_basic_reduce_max():
    src = np.arange(8320, dtype="f4")
    assert call("ReduceMax", np.zeros(8, "f4"), src, args=[8320, True], scratch=ANSWERS[VECTOR][1]).dst[0] == 8319


@pytest.mark.parametrize(
    ("api", "dtype", "args", "space", "least"),
    [
        ("ReduceSumAR", "f4", [4, 100, True], "scratch", 1024),
        ("ReduceSumRA", "f4", [6, 100, True], "free", 1664),
        ("ReduceMaxAR", "f2", [4, 32, True], "scratch", 128),
        ("ReduceProdAR", "f4", [4, 8, True], "scratch", 416),
        ("ReduceAnyAR", "u1", [4, 32, True], "scratch", 192),
        ("ReduceXorSum", "i2", [16], "scratch", 768),
        ("Sum", "f4", [1, 1024, 1024], "scratch", 64),
        ("MeanInFloat", "f2", [1, 64, 64], "scratch", 288),
        ("CumSumAlongRows", "f4", [2, 8], "scratch", 1024),
        ("CumSumDownColumns", "f2", [4, 16], "free", 256),
        ("BroadcastColumns", "f4", [8, 9, 8, 1], "scratch", 768),
        ("BroadcastVector", "u1", [64, 0, 1], "free", 192),
        ("SelectScalarWhereSet", "f4", [1, 32, 32], "scratch", 1024),
        ("Pad", "f4", [8, 7, 7, 0, 1], "scratch", 1024),
        ("SoftMax", "f4", [4, 32, 32], "scratch", 416),
        ("SoftMaxInPlace", "f4", [4, 32, 32], "free", 416),
        ("SoftmaxFlashV2Packed", "f4", [4, 32, 32], "free", 288),
        ("SoftmaxGrad", "f4", [4, 32, 32], "free", 448),
        ("LayerNorm", "f4", [4, 32, 32], "free", 320),
        ("LayerNormRstd", "f4", [4, 32, 32], "free", 288),
        ("Normalize", "f4", [4, 32, 32], "free", 256),
        ("RmsNorm", "f4", [4, 32, 32], "free", 160),
        ("DeepNorm", "f4", [4, 32, 32], "free", 448),
        ("GroupNorm", "f4", [4, 8, 8, 2], "free", 256),
        ("BatchNorm", "f4", [4, 32], "free", 640),
        ("LayerNormGrad", "f4", [4, 32, 32], "free", 3072),
        ("Welford", "f4", [4, 32, 32], "free", 1024),
        ("AscendQuant", "f4", [4, 32], "free", 512),
        ("AscendDequant", "f4", [4, 32, 32], "free", 544),
        ("TopK", "f4", [4, 32, 32, 8], "free", 640),
        ("DropOut", "f4", [4, 32, 32, 32], "free", 512),
    ],
)
def test_a_call_needs_its_minimum_in_its_buffer_or_the_free_ub(api, dtype, args, space, least):
    arrays = [np.ones(1536, dtype)] * 3
    call(api, *arrays, args=args, **{space: least})
    message = fault(api, *arrays, args=args, **{space: least - 32})
    assert message.startswith("scratch-too-small")
    assert f"at least {least} bytes" in message
    assert ("sharedTmpBuffer" if space == "scratch" else "UB left free") in message


def test_the_whole_minimum_is_overwritten():
    arrays = [np.ones(512, "f4")] * 2
    assert "uninitialized" in fault("ScratchAfterReduceSum", *arrays, args=[4, 100, 255])
    assert call("ScratchAfterReduceSum", *arrays, args=[4, 100, 256]).other[0] == 7
