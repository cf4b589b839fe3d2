"""Driving the kernel that calls the reductions, gathers, transposes and sorts, and inputs for it."""

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from opsmath.direct import Run, Tensor, compile_kernels
from opsmath.trace import Role

DTYPE_NUMBERS = {"float32": 0, "float16": 1, "int32": 3, "uint8": 4, "int16": 6}

FLOATS = st.sampled_from(["f2", "f4"]).map(np.dtype)
WORDS = st.sampled_from(["f2", "f4", "i2", "i4"]).map(np.dtype)
ANY_WIDTH = st.sampled_from(["u1", "f2", "i4"]).map(np.dtype)
SEEDS = st.integers(0, 1000)
# Each chooses at least one of the 64 lanes that every type has.
MASKS = st.one_of(
    st.integers(1, 128).map(lambda count: 2**count - 1),
    st.builds(lambda bits, lane: bits | 1 << lane, st.integers(0, 2**128 - 1), st.integers(0, 63)),
)

quick = settings(max_examples=20)


def noise(dtype, count, seed):
    return np.random.default_rng(seed).uniform(0 if np.dtype(dtype).kind == "u" else -9, 9, count).astype(dtype)


def lane_places(dtype, repeats, block_stride, repeat_stride):
    """The element that each lane of each repeat addresses."""
    per_block = 32 // dtype.itemsize
    lanes = np.arange(8 * per_block)
    blocks = np.arange(repeats)[:, None] * repeat_stride + lanes // per_block * block_stride
    return blocks * per_block + lanes % per_block


class Result(NamedTuple):
    dst: np.ndarray
    other: np.ndarray
    run: Run


@functools.cache
def kernels():
    return compile_kernels(Path(__file__).parent.parent / "sim" / "shapes" / "kernel.cpp")


def number_of(api):
    return functools.reduce(lambda hashed, byte: (hashed ^ byte) * 16777619 % 2**32, api.encode(), 2166136261)


def launch(
    api, dst, src=None, other=None, *, args=(), mask=0, scratch=32768, free=0, loaded=None, stored=None, keep_other=True
):
    """`loaded` bytes of src are defined, `stored` bytes of dst are read back, and `free` bytes of UB left, if any."""
    arrays = [np.zeros(16, dst.dtype) if array is None else array.copy() for array in (dst, src, other)]
    sizes = [array.nbytes for array in arrays]
    plan = [number_of(api), DTYPE_NUMBERS[dst.dtype.name], *sizes, sizes[0], loaded or sizes[1], sizes[2]]
    plan += [
        stored or sizes[0],
        0,
        sizes[2] * keep_other,
        scratch,
        free,
        *args,
        *[0] * (8 - len(args)),
        mask,
        mask >> 64,
    ]
    words = np.array([int(word) % 2**64 for word in plan], "u8")
    return Result(arrays[0], arrays[2], kernels().launch("shapes", *arrays, Tensor(words, Role.PARAMETERS)))


def call(*arguments, **options):
    result = launch(*arguments, **options)
    assert not result.run.findings, result.run.report
    return result


def fault(*arguments, **options):
    """What the first finding says."""
    finding = launch(*arguments, **options).run.findings[0]
    return f"{finding.rule}: {finding.what} {finding.object}"
