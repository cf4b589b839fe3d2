"""The device compiler's vector intrinsics."""

import numpy as np
import pytest

from support.vector_calls import Calls, assert_same

POINTERS = """auto *d = (float*)dst.GetPhyAddr(), *a = (float*)x.GetPhyAddr(), *b = (float*)y.GetPhyAddr();
    auto* t = (uint8_t*)tmp.GetPhyAddr(); set_mask_count(); set_vector_mask(0, n);"""
ONE = "1, 1, 1, 8, 8"
TWO = "1, 1, 1, 1, 8, 8, 8"
CASES = {
    f"vabs(d, a, {ONE})": lambda x, y: abs(x),
    f"vmuls(d, a, 3, {ONE})": lambda x, y: x * 3,
    f"vsub(d, a, b, {TWO})": np.subtract,
    "vadd(d, a, b, 1, 1, 1, 0, 8, 8, 0)": lambda x, y: x + np.resize(y[:8], 100),
    f"vector_dup(d, 2, {ONE})": lambda x, y: x * 0 + 2,
    f"vcopy(d, b, {ONE})": lambda x, y: y,
    f"vshr((uint32_t*)d, (uint32_t*)a, 1, {ONE}, false)": lambda x, y: (x.view(np.uint32) >> 1).view(np.float32),
    "vconv_f322s16c(t, a, 1, 1, 1, 4, 8); vconv_s162f32(d, t, 1, 1, 1, 8, 4)": lambda x, y: np.ceil(x) + 0,
    f"vcmpvs_gt(t, a, 0, 2, 1, 1, 8, 8); set_cmpmask(b); vsel(d, a, t, {TWO}, 1)": lambda x, y: np.where(
        x > 0, x, y[0]
    ),
    # The choices lie at a fixed offset in the UB, which the compare register then holds.
    "auto* top = (uint8_t*)(184 * 1024); vcmpv_lt(top, a, b, 2, 1, 1, 1, 8, 8, 8);"
    f"vector_dup((uint32_t*)t, 184 * 1024, {ONE}); set_cmpmask(t); vsel(d, a, b, {TWO}, 2)": np.minimum,
    f"for (int k = 0; k < n; k += 64) {{ set_vector_mask(0, k ? 36 : 64); vcmp_ge(a + k, b + k, {TWO});"
    f"get_cmpmask(t); set_cmpmask(t); vsel(d + k, a + k, b + k, {TWO}); }}": np.maximum,
}

calls = Calls()
cases = [(calls.add(f"{POINTERS} {text}; set_mask_norm()"), function) for text, function in CASES.items()]
beyond = calls.add(f"{POINTERS} vabs(d, a, {ONE}); set_mask_norm()")

WORDS = "(uint32_t*)d, (uint32_t*)a"
SHUFFLES = {
    "vcmax(d, a, 1, 1, 1, 8, ONLY_VALUE)": lambda x: [x[:64].max(), x[64:].max()],
    "vcmin(d, a, 1, 1, 1, 8, ONLY_INDEX)": lambda x: np.uint32([x[:64].argmin(), x[64:].argmin()]).view(np.float32),
    "vcadd(d, a, 1, 1, 1, 8, false)": lambda x: [x[:64].sum(), x[64:].sum()],
    "vcadd(nullptr, a, 1, 1, 1, 8, true); ((uint32_t*)d)[0] = get_acc_val(); set_mask_norm(); set_vector_mask(0, 3);"
    "vcadd(d, a, 2, 1, 1, 1, true); ((uint32_t*)d)[1] = GetAccVal()": lambda x: [x.sum(), x[[0, 1, 8, 9]].sum()],
    "vcmax((float*)t, a, 1, 1, 1, 8, ONLY_VALUE); *(int64_t*)d = get_max_min_cnt()": lambda x: [
        x.max(),
        np.uint32(x.argmax()).view(np.float32),
    ],
    "GatherMask(dst, x, 1, {1, 1, 8, 0}); dst.SetValue(50, GetGatherMaskRemainCount())": lambda x: [*x[::2], 50],
    "vcgmax(d, a, 1, 1, 1, 8)": lambda x: np.maximum.reduceat(x, range(0, 100, 8)),
    "vcpadd(d, a, 1, 1, 1, 8)": lambda x: x[::2] + x[1::2],
    f"vbrcb({WORDS}, 1, 8, 2)": lambda x: x[:16].repeat(8),
    "for (int k = 0; k < n; ++k) ((uint32_t*)t)[k] = k / 2 * 4;"
    "vgather((uint32_t*)d, (uint32_t*)t, (uint32_t)(uint64_t)(a + 1), 8, 1)": lambda x: x[1:51].repeat(2),
    "for (int k = 0; k < 8; ++k) ((uint32_t*)t)[k] = (7 - k) * 32;"
    "vgatherb((uint32_t*)d, (uint32_t*)t, (uint32_t)(uint64_t)a, 8, 1, 1)": lambda x: (
        x[:64].reshape(8, 8)[::-1].ravel()
    ),
    f"vreducev2({WORDS}, (uint32_t*)a, 1, 1, 2, 8, 0); dst.SetValue(50, get_rsvd_cnt())": lambda x: [*x[1::2], 50],
    f"vector_dup((uint32_t*)t, 6, {ONE}); set_mask_norm(); vreducev2({WORDS}, (uint32_t*)t, 1, 1, 0, 8, 0)": lambda x: (
        x[[1, 2, 33, 34]]
    ),
}
shuffles = [(calls.add(f"{POINTERS} {text}; set_mask_norm()"), function) for text, function in SHUFFLES.items()]


@pytest.mark.parametrize(("call", "function"), shuffles, ids=[text[-48:] for text in SHUFFLES])
def test_intrinsics_that_cross_lanes(call, function):
    x = np.random.default_rng(0).permutation(100).astype(np.float32)
    expected = np.float32(function(x))
    assert_same(call.whole(x)[: len(expected) + 1], np.append(expected, np.float32(0)))


@pytest.mark.parametrize(("call", "function"), cases, ids=[text[:24] for text in CASES])
def test_intrinsics(call, function):
    x, y = np.random.default_rng(0).normal(0, 9, (2, 100)).astype(np.float32)
    assert_same(call(x, y), function(x, y))


def test_a_raw_pointer_is_still_held_to_its_buffer():
    assert "out-of-bounds" in beyond.finding(n=8200).rule
