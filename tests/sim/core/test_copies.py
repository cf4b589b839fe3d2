"""Copies, single elements, tensor lists and printing."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role

UB_ELEMENTS = 2048
PAD = 777


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("copies.cpp"))


def numbered(count, start=1, dtype=np.uint16):
    return np.arange(start, start + count).astype(dtype)


def bursts(count, length, gap):
    """The indices that so many bursts cover."""
    return (np.arange(count)[:, None] * (length + gap) + np.arange(length)).ravel()


@pytest.mark.parametrize("count", [0, 15, 16, 47, 1024])
def test_a_count_is_rounded_down_to_whole_blocks(kernels, count):
    x, y = numbered(1024), np.zeros(1024, np.uint16)
    kernels.run("count_form", x, y, count)
    np.testing.assert_array_equal(y, np.where(np.arange(1024) < count // 16 * 16, x, 0))


@given(st.sampled_from(["in", "out", "within"]), *[st.integers(0, 5)] * 4)
def test_bursts_of_blocks(kernels, path, count, length, src_gap, dst_gap):
    gm, ub = numbered(1024, 5000), numbered(UB_ELEMENTS)
    want_gm, want_ub = gm.copy(), ub.copy()
    dst, src = {"in": (want_ub, gm), "out": (want_gm, ub), "within": (want_ub[1024:], ub)}[path]
    dst[bursts(count, length * 16, dst_gap * 16)] = src[bursts(count, length * 16, src_gap * 16)]
    kernels.run("block_form", gm, ub, ["in", "out", "within"].index(path), count, length, src_gap, dst_gap)
    np.testing.assert_array_equal(gm, want_gm)
    np.testing.assert_array_equal(ub, want_ub)


@given(
    count=st.integers(0, 4),
    length=st.integers(1, 70),
    gaps=st.tuples(st.integers(0, 5), st.integers(0, 2)),
    padding=st.tuples(st.integers(0, 16), st.integers(0, 16)).filter(any),
    form=st.integers(0, 2),
)
def test_padded_copy_in(kernels, count, length, gaps, padding, form):
    x, ub = numbered(400, 5000), numbered(UB_ELEMENTS)
    width = -(-(length + sum(padding)) // 16) * 16
    rows = x[bursts(count, length, gaps[0])].reshape(count, length)
    want = ub.copy()
    padded = np.pad(rows, [(0, 0), (padding[0], width - length - padding[0])], constant_values=PAD)
    want[bursts(count, width, gaps[1] * 16)] = padded.ravel()
    kernels.run("pad_in", Tensor(x, Role.INPUT), ub, count, length * 2, gaps[0] * 2, gaps[1], *padding, form)
    np.testing.assert_array_equal(ub, want)


def test_without_padding_the_last_block_repeats_the_first_element(kernels, monkeypatch):
    monkeypatch.setenv("OPSMATH_SIM_ON_ERROR", "continue")
    ub = np.zeros(UB_ELEMENTS, np.uint16)
    kernels.launch("pad_in", numbered(3, 7), ub, 1, 6, 0, 0, 0, 0, 0)
    assert ub[:17].tolist() == [7, 8, 9, *[7] * 13, 0]


@given(st.integers(0, 4), st.integers(0, 70), st.integers(0, 2), st.integers(0, 5))
def test_padded_copy_out_writes_exactly_its_bytes(kernels, count, length, src_gap, dst_gap):
    ub, y = numbered(8192, dtype=np.uint8), np.zeros(400, np.uint8)
    want = y.copy()
    want[1 + bursts(count, length, dst_gap)] = ub[bursts(count, length, -length % 32 + src_gap * 32)]
    kernels.run("pad_out", ub, y, count, length, src_gap, dst_gap)
    np.testing.assert_array_equal(y, want)


@pytest.mark.parametrize("length", [4096, 4159, 8191])
def test_long_bursts_into_a_large_tensor(kernels, length):
    ub, y = np.random.default_rng(0).integers(1, 256, 8192, np.uint8), np.zeros(1 << 24, np.uint8)
    kernels.run("pad_out", ub, y, 1, length, 0, 0)
    np.testing.assert_array_equal(y[1 : 1 + length], ub[:length])
    assert np.count_nonzero(y) == length


@pytest.mark.parametrize(
    ("count", "length", "left", "parameter"),
    [(4096, 2, 1, "blockCount"), (1, 3, 1, "blockLen"), (1, 2, 17, "leftPadding")],
)
def test_a_parameter_out_of_range_is_named(kernels, count, length, left, parameter):
    run = kernels.launch("pad_in", numbered(8192), numbered(UB_ELEMENTS), count, length, 0, 0, left, 0, 0)
    assert run.failed
    assert parameter in run.findings[0].what


def test_slices(kernels):
    x = numbered(3 * 87, dtype=np.float32).reshape(3, 87)
    packed, spread = np.zeros((2, 48), np.float32), np.zeros_like(x)
    kernels.run("slices", x, packed, spread)
    chosen = np.ix_([0, 2], np.r_[16:40, 47:71])
    np.testing.assert_array_equal(packed, x[chosen])
    np.testing.assert_array_equal(spread[chosen], packed)
    assert np.count_nonzero(spread) == packed.size


def test_nd_to_nz_fills_a_short_block_with_zeros(kernels):
    x, ub = numbered(288, 5000), numbered(UB_ELEMENTS)
    want = ub.reshape(-1, 16).copy()
    for block, row in {0: 0, 2: 48, 6: 144, 8: 192}.items():
        want[block] = x[row : row + 16]
        want[block + 11] = np.pad(x[row + 16 : row + 24], (0, 8))
    kernels.run("nd_to_nz", x, ub)
    np.testing.assert_array_equal(ub, want.ravel())


def test_nz_to_nd(kernels):
    ub, y = numbered(512, dtype=np.float32), np.zeros((4, 144), np.float32)
    want = y.copy()
    for matrix in range(2):
        strips = ub[matrix * 256 :][:128].reshape(2, 4, 16)
        want[:, matrix * 40 : matrix * 40 + 32] = np.hstack(strips)
    kernels.run("nz_to_nd", ub, y)
    np.testing.assert_array_equal(y, want)


@pytest.mark.parametrize("count", [0, 3, 5001])
def test_fill(kernels, count):
    y = np.zeros(count + 2, np.float16)
    kernels.run("fill", y, count)
    assert y.tolist() == [0, *[1.5] * count, 0]


def test_single_elements_by_value_reference_and_pointer(kernels):
    y = np.zeros(18, np.int32)
    kernels.run("elements", Tensor(numbered(8, 10, np.int32), Role.INPUT), y)
    assert y.tolist() == [13, 27, 15, 0x20001, 1000, 0xD0, -3, 27, *[0] * 8, 16, 64]


def test_copy_intrinsics(kernels):
    y = np.zeros(35, np.uint16)
    kernels.run("intrinsics", numbered(16), y)
    assert y.tolist() == [PAD, 1, 2, 3, *[PAD] * 12, 1, 2, 0, *numbered(16)]


def test_a_tensor_list_may_mix_ranks(kernels):
    memory = numbered(11, dtype=np.int32)
    first, second = memory[:6], memory[6:]
    words = np.array([48, 2, 2, 3, 1 | 1 << 32, 5, first.ctypes.data, second.ctypes.data], np.uint64)
    facts = np.zeros(5, np.uint64)
    for index, want in enumerate([[2, 2, 3, 6, 2], [2, 1, 5, 5, 8]]):
        kernels.run("describe_list", words, facts, index, first, second)
        assert facts.tolist() == want
    (finding,) = kernels.launch("describe_list", words, facts, 2, first, second).findings
    assert finding.rule == "list-index-out-of-range"
    assert finding.source.endswith("// blamed")


def test_printing_comes_in_the_order_of_the_cores(kernels, capfd):
    kernels.run("print", numbered(16, -2, np.int16), blocks=2)
    lines = capfd.readouterr().out.splitlines()
    assert lines[0] == f"core 0:  1.50 text ff {2**64 - 1} 100%"
    assert lines[1:4] == [
        "DumpTensor: desc=7, addr=0, data_type=int16_t, position=UB, dump_size=4",
        "[[-2, -1],",
        "[0, 1]]",
    ]
    assert lines[5:] == ["[0, 1, 2]", lines[0].replace("core 0", "core 1")]
