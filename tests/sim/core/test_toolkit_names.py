"""Traits, a kernel's own pool, and the names that the toolkit has beyond its manual."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from ml_dtypes import bfloat16

from opsmath.base.tools import find_compiler
from opsmath.direct import compile_kernels


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("toolkit_names.cpp"))


def test_tensors_of_a_trait_compute_as_those_of_its_element_type(kernels):
    rows = np.zeros((11, 64), np.int32)
    x = rows[0] = np.arange(-20, 44)
    kernels.run("compute_with_traits", rows)
    as_float = x.astype(np.float32).view(np.int32)
    expected = x + x, x + 5, 3 * x, np.maximum(x, 7), np.minimum(x, x[40]), (x + 2) >> 2, as_float, x
    np.testing.assert_array_equal(rows[1:10], [*expected, x << 3])
    np.testing.assert_array_equal(rows[10].view(np.float32), np.maximum(np.where(x < 0, x / 2, x), -4))


def test_a_trait_gives_a_tensor_its_size_and_position(kernels):
    facts = np.zeros(6, np.int32)
    kernels.run("size_by_traits", facts)
    assert facts.tolist() == [64, 256, 1, 128, 6 * 7, 6 + 7]


def test_a_kernels_own_pool_places_and_shares_buffers_as_it_likes(kernels):
    x, y, offsets = np.arange(56, dtype=np.int32), np.zeros(48, np.int32), np.zeros(8, np.uint32)
    kernels.run("use_own_pool", x, y, offsets, 256, 2, 8)
    np.testing.assert_array_equal(y, x[:48])
    assert offsets.tolist() == [128, 256, 320, 256] * 2


@pytest.mark.parametrize(
    ("pool_bytes", "buffers", "count", "rule"),
    [
        (0, 2, 8, "buffer-not-initialized"),
        (192, 2, 8, "ub-over-budget"),
        (512, 3, 8, "too-many-buffers"),
        (256, 2, 16, "ub-write-out-of-bounds"),
    ],
)
def test_a_kernels_own_pool_is_checked(kernels, pool_bytes, buffers, count, rule):
    x, y, offsets = np.arange(56, dtype=np.int32), np.zeros(48, np.int32), np.zeros(8, np.uint32)
    assert set(kernels.launch("use_own_pool", x, y, offsets, pool_bytes, buffers, count).rules) == {rule}


def test_an_address_in_bytes_leads_to_the_same_data(kernels):
    x, facts = np.arange(100, 132, dtype=np.int32), np.zeros(6, np.int32)
    kernels.run("reach_by_address", x, facts)
    assert facts.tolist() == [x[9], 16, x[18], x[27], x[5], x[2]]


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_numeric_limits(kernels, dtype):
    y, info = np.zeros((8, 16), dtype), np.finfo(dtype)
    kernels.run(f"limits_of_{dtype}", y)
    expected = [info.max, info.min, info.smallest_normal, info.smallest_subnormal, np.inf, -np.inf, np.nan, np.nan]
    np.testing.assert_array_equal(y[:, 15], np.array(expected, dtype))
    assert (y[6:, 15].view(f"u{y.itemsize}") >> (info.nmant - 1) & 1).tolist() == [1, 0]


def test_the_control_register_turns_saturation_on_and_off_and_refuses_other_bits(kernels):
    x = np.full((2, 16), 60000, np.float16)
    kernels.run("saturate_by_register", x, 0)
    assert x.tolist() == [[np.inf] * 16, [65504] * 8 + [60000] * 8]
    assert "only bits 48 and 59" in kernels.launch("saturate_by_register", x, 1 << 46).report


@pytest.mark.parametrize(
    ("dtype", "type_"), list(enumerate([np.int8, np.int16, np.int32, np.float16, bfloat16, np.float32]))
)
def test_atomic_intrinsics(kernels, dtype, type_):
    x = np.random.default_rng(0).integers(-9, 9, (3, 32 // np.dtype(type_).itemsize))
    for operation, combine in enumerate([np.sum, np.max, np.min]):
        y = x[2].astype(type_)
        kernels.run("combine_atomically", x.astype(type_), y, dtype, operation, blocks=2)
        assert y.tolist() == combine(x, axis=0).tolist()


def test_cores_meet_and_flush_by_intrinsics(kernels):
    lines, y = np.zeros((3, 16), np.int32), np.zeros((3, 16), np.int32)
    kernels.run("meet_by_intrinsics", lines, y, 0, True, blocks=3)
    assert y[:, 0].tolist() == [11, 12, 10]
    assert kernels.launch("meet_by_intrinsics", lines, y, 0, False, blocks=3).rules
    assert kernels.launch("meet_by_intrinsics", lines, y, 2, True, blocks=3).rules == ["cross-core-flag-mode"]


def test_trap_stops_the_kernel(kernels):
    assert kernels.launch("stop_by_intrinsic").rules == ["assertion-failed"]


def test_sorting_intrinsics_merge_until_a_list_is_used_up(kernels):
    scores, taken = np.random.default_rng(0).permutation(64).astype(np.float32), np.zeros(4, np.uint16)
    data = np.concatenate([scores.view(np.uint32), np.arange(64, dtype=np.uint32)])
    kernels.run("sort_by_intrinsics", data, taken)
    order = np.argsort(-scores)[: int(64 - max(scores[:32].min(), scores[32:].min()))]
    assert taken.tolist() == [(order < 32).sum(), (order >= 32).sum(), 0, 0]
    np.testing.assert_array_equal(data[1::2][: order.size], order)


def test_the_transposing_intrinsic(kernels):
    matrix = np.arange(256, dtype=np.uint16).reshape(16, 16)
    expected = matrix.T.copy()
    kernels.run("transpose_by_intrinsic", matrix)
    np.testing.assert_array_equal(matrix, expected)


def test_a_program_written_on_aarch64_has_its_half_type_on_any_host(simulator):
    source = '#include "acl/acl.h"\nstatic_assert(sizeof(__fp16) == 2 && float(__fp16(2049.0F)) == 2048);'
    command = [find_compiler().path, "-std=c++17", "-fsyntax-only", f"-I{simulator.include}", "-xc++", "-"]
    subprocess.run(command, input=source, text=True, check=True)
