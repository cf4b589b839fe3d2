"""Matmul's tiling classes, against the manual's constraints as this file states them."""

import os
import subprocess
from itertools import takewhile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opsmath.base.tools import find_compiler
from support import matmuls
from support.matmuls import TILING_FIELDS

QUERIES = "dialects_agree l1_used l0c_used gotM gotN gotK dim mDim nDim shapeM shapeN shapeK"
FLOAT, HALF, INT8, INT32, BF16, INT4, FP8 = 0, 1, 2, 3, 27, 29, 35
BITS = {FLOAT: 32, HALF: 16, BF16: 16, INT8: 8, INT4: 4, INT32: 32}
GM, VECIN, TSCM, ND, NZ = 0, 9, 13, 0, 1
L1, L0, L0C, BT = 512 * 1024, 64 * 1024, 128 * 1024, 1024
MULTI = "MultiCoreMatmulTiling"


@pytest.fixture(scope="module")
def program(simulator, tmp_path_factory):
    program = tmp_path_factory.mktemp("tilings") / "tile"
    links = f"-L{simulator.lib}", f"-Wl,-rpath,{simulator.lib}", "-lregister", "-lascendcl"
    sanitizers = [f"-fsanitize={which}" for which in [os.environ.get("OPSMATH_SIM_SANITIZE")] if which]
    source = Path(__file__).with_name("host_tilings.cpp")
    subprocess.run(
        [find_compiler().path, f"-I{simulator.include}", source, "-o", program, *sanitizers, *links], check=True
    )
    return program


@pytest.fixture(scope="module")
def tile(program):
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def ask(shape, dtype=HALF, transposes=(0, 0), kind=MULTI, **calls):
            sums = INT32 if BITS.get(dtype, 16) <= 8 else FLOAT
            types = {"SetAType": (GM, ND, dtype, transposes[0]), "SetBType": (GM, ND, dtype, transposes[1])}
            types |= {"SetCType": (GM, ND, sums), "SetBiasType": (GM, ND, sums)}
            calls = types | {"SetShape": shape, "SetOrgShape": shape} | calls
            lists = {name: given if isinstance(given, tuple) else (given,) for name, given in calls.items()}
            words = [f"{name} {len(values)} {' '.join(str(int(v)) for v in values)}" for name, values in lists.items()]
            print(kind, *words, "GetTiling 0", file=process.stdin, flush=True)
            numbers, cause = "".join(takewhile("|\n".__ne__, process.stdout)).split("|")
            status, *values = map(int, numbers.split())
            return SimpleNamespace(
                status=status, cause=cause, **dict(zip(TILING_FIELDS + QUERIES.split(), values, strict=True))
            )

        yield ask


def ceil(a, b):
    return -(-a // b)


def assert_valid(t, dtype=HALF, transposes=(0, 0), l1=L1, l0c=L0C, more_l1=0):
    assert t.status == 0, t.cause
    size, c0 = BITS[dtype] / 8, 256 // BITS[dtype]
    assert min(t.usedCoreNum, t.singleCoreM, t.singleCoreN, t.singleCoreK, t.baseM, t.baseN, t.baseK) > 0
    assert min(t.stepM, t.stepN, t.stepKa, t.stepKb) > 0
    assert {t.dbL0A, t.dbL0B, t.dbL0C} <= {1, 2}
    assert {t.isBias, t.iterateOrder} <= {0, 1}
    assert t.baseM % 16 == t.baseN % 16 == 0
    assert t.baseK % (c0 if tuple(transposes) == (0, 1) else 16) == 0
    assert t.baseM * t.baseK * size * t.dbL0A <= L0
    assert t.baseN * t.baseK * size * t.dbL0B <= L0
    assert t.baseM * t.baseN * 4 * t.dbL0C == t.l0c_used <= l0c
    assert t.isBias * t.baseN * 4 <= BT
    assert t.depthA1 / (t.stepM * t.stepKa) in (1, 2)
    assert t.depthB1 / (t.stepN * t.stepKb) in (1, 2)
    rows = ceil(t.baseM, c0) * c0 if transposes[0] else t.baseM
    columns = t.baseN if transposes[1] else ceil(t.baseN, c0) * c0
    blocks = (rows * t.depthA1 + columns * t.depthB1) * t.baseK * size
    assert blocks + t.isBias * t.baseN * 4 + more_l1 * t.baseN <= t.l1_used <= l1
    # What MDL adds.
    assert t.stepM == 1 or t.stepKa * t.baseK >= t.singleCoreK
    assert t.stepN == 1 or t.stepKb * t.baseK >= t.singleCoreK
    loads = sorted(ceil(t.singleCoreK, t.baseK * step) for step in (t.stepKa, t.stepKb))
    assert loads[1] % loads[0] == 0
    assert t.dialects_agree
    assert (t.gotM, t.gotN, t.gotK) == (t.baseM, t.baseN, t.baseK)


extents = st.one_of(
    st.integers(1, 300), st.integers(1, 20000), st.integers(1, 64).map(lambda n: 128 * n), st.just(2**31 - 1)
)
shapes = st.tuples(extents, extents, extents)
dtypes = st.sampled_from([FLOAT, HALF, BF16, INT8, INT4])
flags = st.tuples(st.integers(0, 1), st.integers(0, 1))


@settings(max_examples=300)
@given(
    shapes,
    dtypes,
    flags,
    st.integers(1, 48),
    flags,
    st.sampled_from([L1, L1, 100_000, 9000]),
    st.sampled_from([L0C, 20_000]),
)
def test_any_shape_gets_a_valid_tiling_with_a_piece_for_each_core(tile, shape, dtype, transposes, dim, extras, l1, l0c):
    bias, scales = extras
    t = tile(
        shape, dtype, transposes, SetDim=dim, EnableBias=bias, SetDequantType=scales, SetBufferSpace=(l1, l0c, -1, -1)
    )
    assert_valid(t, dtype, transposes, l1, l0c, 8 * scales)
    m, n, k = shape
    assert (t.M, t.N, t.Ka, t.Kb, t.singleCoreK, t.isBias) == (m, n, k, k, k, bias)
    assert (t.mDim, t.nDim) == (ceil(m, t.singleCoreM), ceil(n, t.singleCoreN))
    assert t.dim == t.usedCoreNum == t.mDim * t.nDim <= dim
    assert (t.shapeM, t.shapeN, t.shapeK) == (t.singleCoreM, t.singleCoreN, k)
    assert t.singleCoreM == m or (t.singleCoreM < m and t.singleCoreM % 16 == 0)
    assert t.singleCoreN == n or (t.singleCoreN < n and t.singleCoreN % max(16, 256 // BITS[dtype]) == 0)


@settings(max_examples=150)
@given(
    shapes,
    dtypes,
    flags,
    st.integers(1, 20).map(lambda n: 16 * n),
    st.integers(1, 20).map(lambda n: 16 * n),
    st.integers(1, 2),
)
def test_a_fixed_base_block_is_kept_or_refused(tile, shape, dtype, transposes, base_m, base_n, traverse):
    t = tile(shape, dtype, transposes, "MatmulApiTiling", SetFixSplit=(base_m, base_n, -1), SetTraverse=traverse)
    unit = max(16, 256 // BITS[dtype])
    units = (unit if transposes[0] else 16, unit)
    too_long = any(base > ceil(size, u) * u for base, size, u in zip((base_m, base_n), shape, units, strict=False))
    if too_long or base_m * base_n * 4 > L0C:
        assert t.status == -1
        assert ("SetFixSplit" if too_long else "L0C") in t.cause
    else:
        assert_valid(t, dtype, transposes)
        assert (t.baseM, t.baseN, t.iterateOrder, t.usedCoreNum) == (base_m, base_n, traverse - 1, 1)
        assert (t.singleCoreM, t.singleCoreN, t.singleCoreK) == shape


@given(st.tuples(*[st.integers(1000, 5000)] * 3), st.sampled_from([48, 64, 100]), st.integers(1, 40))
def test_shares_keep_their_alignment_and_range(tile, shape, align, dim):
    t = tile(shape, SetDim=dim, SetAlignSplit=(align, align, -1), SetSingleRange=(-1, 3000, -1, 500, -1, -1))
    if dim == 1 and shape[1] > 3000:
        assert "SetSingleRange" in t.cause
        return
    assert_valid(t)
    assert t.singleCoreM >= 500
    assert t.singleCoreN <= 3000
    assert t.singleCoreM == t.M or t.singleCoreM % align == 0
    assert t.singleCoreN == t.N or t.singleCoreN % align == 0
    assert t.usedCoreNum == t.mDim * t.nDim <= dim


@pytest.mark.parametrize(("dtype", "base_k"), [(HALF, 64), (BF16, 64), (FLOAT, 32), (INT8, 128)])
def test_a_large_product_gets_the_recommended_blocks_on_all_cores(tile, dtype, base_k):
    t = tile((4096, 4096, 4096), dtype, SetDim=20, EnableBias=1)
    assert (sorted([t.baseM, t.baseN]), t.baseK, t.dbL0A, t.dbL0B, t.usedCoreNum) == ([128, 256], base_k, 2, 2, 20)
    assert (t.stepKa, t.stepKb, t.depthA1, t.depthB1) == (4, 4, 8, 8)
    assert t.singleCoreM * t.singleCoreN * 20 < 1.1 * 4096**2


@pytest.mark.parametrize(
    ("shape", "calls", "expected"),
    [
        ((256, 256, 64), {"SetDim": 2}, {"singleCoreM": 128, "singleCoreN": 256}),
        ((1920, 200, 64), {"SetDim": 21}, {"singleCoreM": 96, "usedCoreNum": 20}),
        ((600, 700, 64), {"SetDim": 2, "SetSingleShape": (128, 256, -1)}, {"usedCoreNum": 2, "mDim": 5, "nDim": 3}),
        ((600, 768, 64), {"SetDim": 6, "SetSingleShape": (300, -1, -1)}, {"singleCoreM": 300, "singleCoreN": 256}),
        (
            (99, 99, 99),
            {"SetShape": (-1, -1, 90), "SetOrgShape": (70, 80, 96, 128)},
            {"singleCoreM": 70, "singleCoreK": 90, "Kb": 128},
        ),
        ((32, 32, 4096), {"SetDim": 4, "EnableMultiCoreSplitK": 1}, {"singleCoreK": 1024, "usedCoreNum": 4}),
        ((32, 32, 4096), {"SetDim": 4, "EnableMultiCoreSplitK": 1, "EnableBias": 1}, {"singleCoreK": 4096}),
        ((512, 512, 512), {"SetFixSplit": (64, 64, 48)}, {"baseK": 48}),
        ((512, 512, 512), {"SetFixSplit": (128, 256, 512)}, {"baseK": 64}),
        ((512, 512, 512), {"SetSplitRange": (64, 96, 32, -1, -1, -1)}, {"baseM": 64, "baseN": 96, "baseK": 32}),
        ((512, 512, 512), {"SetCType": (VECIN, ND, FLOAT)}, {"transLength": 64 * 1024}),
        ((512, 512, 512), {"EnableBias": 1, "SetBufferSpace": (-1, -1, -1, 256)}, {"baseN": 64}),
        ((64, 2048, 32), {"SetMatmulConfigParams": (1, 1, 1)}, {"stepN": 2, "baseK": 32, "dbL0C": 2}),
        ((2048, 64, 32), {"SetMatmulConfigParams": (1, 1, 2)}, {"stepM": 2, "iterateOrder": 1}),
        ((384, 512, 192), {"SetMatmulConfigParams": (1, 2, 0)}, {"stepM": 3, "stepKa": 3, "stepKb": 3, "depthA1": 9}),
    ],
)
def test_a_setting_shapes_the_tiling(tile, shape, calls, expected):
    t = tile(shape, **calls)
    assert_valid(t)
    assert {name: getattr(t, name) for name in expected} == expected


@given(st.integers(100, 3000), st.integers(600, 3000))
def test_vector_cores_are_used_in_pairs(tile, m, n):
    assert tile((m, n, 256), SetDim=40).usedCoreNum % 2 == 0


def test_a_matrix_in_l1_is_not_split_and_keeps_its_room(tile):
    t = tile((256, 1024, 768), SetDim=8, SetAType=(TSCM, NZ, HALF, 0))
    assert t.singleCoreM == 256
    assert t.l1_used == t.depthB1 * t.baseN * t.baseK * 2 <= L1 - 256 * 768 * 2


def layouts_of(t):
    return [getattr(t, name) for name in TILING_FIELDS if "Layout" in name or name == "BatchNum"]


def test_batches_keep_their_layouts(tile):
    t = tile((30, 40, 50), kind="BatchMatmulTiling", SetBatchInfoForNormal=(2, 6, 30, 40, 50))
    assert_valid(t)
    assert layouts_of(t) == [2, 30, 1, 1, 50, 6, 40, 1, 1, 50, 6, 30, 1, 1, 40, 6]
    t = tile(
        (30, 40, 50),
        SetALayout=(2, 30, 3, 4, 50),
        SetBLayout=(2, 40, 3, 1, 50),
        SetCLayout=(2, 30, 3, 4, 40),
        SetBatchNum=4,
    )
    assert layouts_of(t) == [2, 30, 3, 4, 50, 2, 40, 3, 1, 50, 2, 30, 3, 4, 40, 4]


LAYOUT = (1, 256, 1, 3, 256)


@pytest.mark.parametrize(
    ("calls", "cause"),
    [
        ({"SetShape": (0, 16, 16)}, "M is 0"),
        ({"SetShape": (16, -1, 16), "SetOrgShape": (16, -1, 16)}, "neither SetShape nor SetOrgShape gave N"),
        ({"dtype": INT32}, "A has DataType 3"),
        ({"dtype": FP8}, "A has DataType 35"),
        ({"SetMadType": 2}, "Ascend 950"),
        ({"SetBufferSpace": (1000, -1, -1, -1)}, "1000 bytes of L1"),
        ({"SetBufferSpace": (-1, 1000, -1, -1)}, "1000 bytes of L0C"),
        ({"SetShape": (16, 512, 16), "SetFixSplit": (16, 512, -1), "EnableBias": 1}, "bias table"),
        ({"SetDim": 3, "SetSingleRange": (128, 128, -1, -1, -1, -1)}, "needs 4 cores"),
        ({"SetShape": (16, 16, 9000), "SetMatmulConfigParams": (1, 1, 1)}, "OUTER_PRODUCT"),
        ({"SetShape": (9000, 16, 900), "SetMatmulConfigParams": (1, 2, 0)}, "N_BUFFER_33"),
        ({"SetALayout": LAYOUT, "SetBLayout": LAYOUT, "SetCLayout": LAYOUT, "SetBatchNum": 3}, "3 batches"),
    ],
)
def test_a_refusal_names_its_cause(tile, calls, cause):
    t = tile((256, 256, 256), **calls)
    assert (t.status, t.usedCoreNum) == (-1, 0)
    assert "MatmulApi Tiling" in t.cause
    assert cause in t.cause


def test_the_platform_describes_the_cube_unit(program):
    assert subprocess.check_output([program, "platform"], text=True) == "20 f32,s32,f16 f16,f32,s32 none"


@pytest.mark.parametrize(
    ("name", "dtype", "schedule"),
    [
        ("half", HALF, 0),
        ("mixed", HALF, 0),
        ("float", FLOAT, 0),
        ("int8", INT8, 0),
        ("outer", HALF, 1),
        ("n_buffer", HALF, 2),
    ],
)
@settings(max_examples=6)
@given(st.tuples(st.integers(1, 600), st.integers(1, 600), st.integers(1, 3000)), flags)
def test_matmul_works_by_the_tiling(tile, name, dtype, schedule, shape, transposes):
    m, n, k = shape if schedule == 0 else (shape[0] // 2 + 1, shape[1], shape[2] // 50 + 1)
    t = tile((m, n, k), dtype, transposes, EnableBias=1, SetMatmulConfigParams=(1, schedule, 1))
    assert_valid(t, dtype, transposes)
    kind, rng = matmuls.KINDS[name], np.random.default_rng(1)
    a, b, bias = (rng.integers(-2, 3, size).astype(np.float32) for size in [(m, k), (k, n), n])
    inputs = (
        matmuls.stored(each.T if turned else each, kind.dtype) for each, turned in zip((a, b), transposes, strict=True)
    )
    c = np.zeros(m * n, matmuls.DTYPES[kind.result])
    call = {field: getattr(t, field) for field in TILING_FIELDS} | dict(
        zip(("transposesA", "transposesB"), transposes, strict=True)
    )
    matmuls.multiply(matmuls.compiled(), name, *inputs, c, [call], matmuls.stored(bias, kind.bias_dtype))
    np.testing.assert_array_equal(c.reshape(m, n), a @ b + bias)
