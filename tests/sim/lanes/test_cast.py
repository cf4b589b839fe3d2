"""Cast and its dequantising kin, against exact arithmetic and the manual's special values."""

import hashlib
import os
import subprocess
import sys

import numpy as np
import pytest
from ml_dtypes import bfloat16

from support.vector_calls import DTYPES, Calls, assert_same, every, samples

NONE, RINT, FLOOR, CEIL, ROUND, TRUNC, ODD = range(7)
ROUNDS = [RINT, FLOOR, CEIL, ROUND, TRUNC]
PAIRS = {
    "float": {"half": [NONE, *ROUNDS, ODD]}
    | dict.fromkeys(["float", "bfloat16_t", "int16_t", "int32_t", "int64_t"], ROUNDS),
    "half": {"float": [NONE], "int16_t": ROUNDS, "int32_t": ROUNDS}
    | {name: [NONE, *ROUNDS] for name in ("int8_t", "uint8_t")},
    "bfloat16_t": {"float": [NONE], "int32_t": ROUNDS},
    "int8_t": {"half": [NONE]},
    "uint8_t": {"half": [NONE]},
    "int16_t": {"half": [NONE, *ROUNDS], "float": [NONE]},
    "int32_t": {"float": [NONE, *ROUNDS], "int16_t": [NONE], "int64_t": [NONE]},
    "int64_t": {"float": ROUNDS, "int32_t": [NONE]},
}
CAST = "Cast(dst, x, RoundMode(p[0]), n)"

calls = Calls()
casts = {(src, dst): calls.add(CAST, src, dst) for src in PAIRS for dst in PAIRS[src]}
to_int4 = calls.add(CAST, "half", "int4b_t")
from_int4 = calls.add(CAST, "int4b_t", "half")
half_to_bfloat16 = calls.add(CAST, "half", "bfloat16_t")
saturated = calls.add(f"SetSaturationFlag<SaturationMode::FLOAT>(true); {CAST}", "float", "half")
by_control_bit = calls.add(f"SetCtrlSpr<48, 48>(1 - GetCtrlSpr<48, 48>()); {CAST}", "float", "half")
masked_dequant = calls.add(
    "SetDeqScale(half(2)); CastDequant(dst, x, 2, 1, {}); AddDeqRelu(dst[16], x, y, 1, 1, {})", "int32_t", "half"
)
wrapped = calls.add(f"SetSaturationFlag<SaturationMode::CAST>(false); {CAST}", "float", "int16_t")
scaled = calls.add(f"if (p[1]) SetDeqScale(half(0.25)); {CAST}", "int32_t", "half")
add_deq_relu = calls.add("SetDeqScale(half(-0.5)); AddDeqRelu(dst, x, y, n)", "int32_t", "half")
quantise = calls.add(
    "SetDeqScale(0.5F, -3, true); CastDeq<int8_t, int16_t, false, false>(dst, x, n)", "int16_t", "int8_t"
)
quantise_per_lane = calls.add(
    "VdeqInfo info; for (int i = 0; i < 16; ++i) info.vdeqScale[i] = i, info.vdeqOffset[i] = 2 * i;"
    "SetDeqScale(tmp.ReinterpretCast<uint64_t>(), info); CastDequant(dst, x, n)",
    "int16_t",
    "uint8_t",
)
widen_within = calls.add("Cast(dst, dst.ReinterpretCast<half>()[p[0]], RoundMode::CAST_NONE, n)")
narrow_within = calls.add("Cast(dst, dst.ReinterpretCast<float>(), RoundMode::CAST_NONE, n)", "half")


def inputs(name):
    dtype = np.dtype(DTYPES[name])
    if dtype.itemsize <= 2:
        return every(dtype)
    values = samples(dtype).ravel()
    if name != "float":
        return np.concatenate([values, values >> 6, values >> (dtype.itemsize * 8 - 26), values >> 17])
    # The ties of both narrow formats and of whole numbers, with their neighbours.
    halves = every(np.float16)[::7].astype(np.float32).view(np.uint32) + 0x1000
    bfloats = (every(np.uint16)[::7].astype(np.uint32) << 16) + 0x8000
    others = np.float32([*np.arange(-300, 300) / 2, *np.arange(9) * 2.0**-25, 2**31, -(2**31), 2**63, -(2**63), 65520])
    ties = np.concatenate([halves, bfloats, others.view(np.uint32)])
    return np.concatenate([values, *(near.view(np.float32) for near in (ties - 1, ties, ties + 1))])


def whole(x, mode):
    away = np.where(abs(x - np.trunc(x)) >= 0.5, np.trunc(x) + np.sign(x), np.trunc(x))
    odd = np.where(np.floor(x) % 2 == 0, np.ceil(x), np.floor(x))
    return [np.rint(x), np.rint(x), np.floor(x), np.ceil(x), away, np.trunc(x), odd][mode]


def reference(x, src, dst, mode):
    dtype = np.dtype(DTYPES[dst])
    # A long double holds any int64 on both hosts.
    exact = x.astype(np.longdouble) if "int" in src else x.astype(np.float32).astype(np.longdouble)
    if src == dst:
        return (whole(exact, mode) + 0).astype(dtype)
    if "int" in dst:
        return np.clip(np.nan_to_num(whole(exact, mode)), np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)
    digits, lowest, greatest = {"half": (11, -24, 65504), "bfloat16_t": (8, -133, 255 * 2.0**120)}.get(
        dst, (24, -149, np.inf)
    )
    last_place = np.ldexp(np.longdouble(1), np.maximum(np.frexp(exact)[1] - digits, lowest))
    rounded = np.copysign(whole(exact / last_place, mode) * last_place, exact)
    stops = np.isfinite(exact) & {FLOOR: exact > 0, CEIL: exact < 0, TRUNC: True, ODD: True}.get(mode, False)
    return np.where(stops, np.clip(rounded, -greatest, greatest), rounded).astype(np.float32).astype(dtype)


@pytest.mark.parametrize(("src", "dst"), casts)
def test_every_pair_and_mode(src, dst):
    x = inputs(src)
    for mode in range(7):
        if mode in PAIRS[src][dst]:
            assert_same(casts[src, dst](x, p=[mode]), reference(x, src, dst, mode))
        else:
            assert casts[src, dst].finding(x[:8], p=[mode]).rule == "unsupported-combination"


def test_rounding_a_float_loses_the_sign_of_zero():
    assert_same(casts["float", "float"](np.float32([-0.0, -1e-45]), p=[FLOOR]), np.float32([0, -1]))
    assert_same(casts["float", "bfloat16_t"](np.float32([-0.0]), p=[RINT]), np.array([-0.0], bfloat16))


def test_a_refusal_names_the_types_and_the_modes():
    assert "Cast from half to bfloat16_t" in half_to_bfloat16.finding([1], p=[RINT]).what
    assert "with CAST_RINT, only with CAST_NONE" in casts["half", "float"].finding([1], p=[RINT]).what


def test_int4_is_packed_low_nibble_first():
    packed = to_int4.whole([1, -2, 100, -100, np.nan, 2.5], p=[RINT])
    assert list(packed[:4]) == [0xE1, 0x87, 0x20, 0]
    assert list(from_int4.whole(packed[:3], n=6, p=[NONE])[:6]) == [1, -2, 7, -8, 0, 2]
    assert "int4b_t" in to_int4.finding([1, 2, 3], p=[RINT]).what


def test_saturation_flags():
    x = np.float32([1e9, -np.inf, np.nan, 40000])
    assert list(saturated(x, p=[RINT])) == [65504, -65504, 0, 40000]
    assert list(by_control_bit(x, p=[RINT])) == [65504, -65504, 0, 40000]
    assert list(wrapped(np.float32([40000, -3]), p=[RINT])) == [40000 - 65536, -3]


def test_dequantising_to_half():
    x, y = samples(np.int32) >> 12
    assert_same(scaled(x, p=[NONE, 1]), (x / 4).astype(np.float16))
    assert_same(add_deq_relu(x, y), np.where(x + y < 0, (x + y) / -2, 0).astype(np.float16))
    assert list(masked_dequant.whole([1, 2, 3], [4, 5])[[0, 1, 2, 16, 17]]) == [2, 4, 0, 10, 0]
    assert scaled.finding(x[:8], p=[NONE, 0]).rule == "deq-scale-not-set"


def test_quantising_fills_half_of_each_block():
    x = np.arange(-400, 400, 25)
    blocks = quantise.whole(x)[:64].reshape(2, 2, 16)
    assert list(blocks[:, 0].ravel()) == list(np.clip(np.rint(x / 2) - 3, -128, 127))
    assert not blocks[:, 1].any()
    lane = np.arange(32) % 16
    blocks = quantise_per_lane.whole(np.arange(32))[:64].reshape(2, 2, 16)
    assert list(blocks[:, 1].ravel()) == list(np.minimum(np.arange(32) * lane + 2 * lane, 255))


def test_converting_within_one_buffer():
    values = np.arange(1024, dtype=np.float16)
    upper_half = np.concatenate([values * 0, values]).view(np.float32)
    assert_same(widen_within.whole(dst=upper_half, n=1024, p=[1024])[:1024], values.astype(np.float32))
    assert_same(narrow_within.whole(dst=values.astype(np.float32).view(np.float16), n=1024)[:1024], values)
    assert widen_within.finding(n=1024, p=[0]).rule == "illegal-overlap"


def digest_of_hot_casts():
    digest = hashlib.sha256()
    hot = [("half", "float"), ("bfloat16_t", "float"), ("float", "half"), ("float", "bfloat16_t"), ("float", "float")]
    for src, dst in hot:
        for mode in PAIRS[src][dst]:
            digest.update(casts[src, dst](inputs(src), p=[mode], lanes=8191))
    return digest.hexdigest()


@pytest.mark.parametrize("isa", ["portable", "avx2"])
def test_results_do_not_depend_on_the_host(isa):
    expected = digest_of_hot_casts()
    environment = os.environ | {"OPSMATH_SIM_HOST_ISA": isa, "PYTHONPATH": os.pathsep.join(sys.path)}
    assert (
        subprocess.check_output([sys.executable, "-Wignore", __file__], env=environment, text=True).strip() == expected
    )


if __name__ == "__main__":
    print(digest_of_hot_casts())
