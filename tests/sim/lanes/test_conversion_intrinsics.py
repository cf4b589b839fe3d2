"""Each vconv intrinsic against exact fractions. Its name tells the two types and the rounding."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest
from ml_dtypes import bfloat16, finfo, iinfo, int4

from support.vector_calls import Calls

TYPES = {
    "f32": np.float32,
    "f16": np.float16,
    "bf16": bfloat16,
    "s4": int4,
    "s8": np.int8,
    "u8": np.uint8,
    "s16": np.int16,
    "s32": np.int32,
    "s64": np.int64,
}
ROUNDINGS = {
    "": round,
    "r": round,
    "f": math.floor,
    "c": math.ceil,
    "a": lambda x: math.trunc(x + Fraction(1 if x > 0 else -1, 2)),
    "z": math.trunc,
    "o": lambda x: x if x.denominator == 1 else math.floor(x) | 1,
}
FIVE = [*"rfcaz"]
SUFFIXES = {
    "f32": {"f16": ["", "o", *FIVE]} | dict.fromkeys(["f32", "bf16", "s16", "s32", "s64"], FIVE),
    "f16": {"f32": [""], "s16": FIVE, "s32": FIVE} | {to: ["", *FIVE] for to in ("s4", "s8", "u8")},
    "bf16": {"f32": [""], "s32": FIVE},
    "s4": {"f16": [""]},
    "s8": {"f16": [""]},
    "u8": {"f16": [""]},
    "s16": {"f16": ["", *FIVE], "f32": [""]},
    "s32": {"f32": ["", *FIVE], "s16": [""], "s64": [""]},
    "s64": {"f32": FIVE, "s32": [""]},
}
COUNT = 256


def is_float(kind):
    return "f" in kind


def bits_of(kind):
    return int(kind.lstrip("bfsu"))


def stored(values, kind):
    """As they lie in memory, where two of int4 share a byte, the first in its low half."""
    data = np.array(values, float if is_float(kind) else np.int64).astype(TYPES[kind]).view(np.uint8)
    return data[::2] & 15 | data[1::2] << 4 if kind == "s4" else data


class Conversion(NamedTuple):
    src: str
    dst: str
    suffix: str

    def __str__(self):
        return f"vconv_{self.src}2{self.dst}{self.suffix}"

    def statement(self):
        widest = max(bits_of(self.src), bits_of(self.dst))
        return f"{self}(d, a, 1, 1, 1, {8 * bits_of(self.dst) // widest}, {8 * bits_of(self.src) // widest})"

    def spacing(self, value):
        """Between the results that lie around the value. From float to float, they are the whole numbers."""
        if not is_float(self.dst) or self.src == self.dst:
            return 1
        return Fraction(2) ** (math.frexp(value)[1] - 1 - finfo(TYPES[self.dst]).nmant)

    def inputs(self):
        """Of either sign: results, the ties between them and the quarters; and beyond an integer's range."""
        random = np.random.default_rng(0)
        if is_float(self.src):
            starts = [0, 4, 200, 300, 2**15] + [2**31, 2**63] * (self.src != "f16" and self.dst != "f16")
        else:
            starts = [0, 2 ** (bits_of(self.src) - 2)]
        values = []
        for start in map(int, random.choice(np.array(starts, object), COUNT)):
            step = Fraction(self.spacing(start or 1)) / 4
            value = start + (step if is_float(self.src) else max(step, 1)) * int(random.integers(16))
            values.append(value * int(random.choice([-1, 1])))
        if is_float(self.src):
            values[::4] = random.normal(0, 50, COUNT // 4)
            return (np.array(values, float).astype(TYPES[self.src]).astype(float) + 0).tolist()  # a Fraction has no -0
        return [int(value) % 256 if self.src == "u8" else saturate(int(value), self.src) for value in values]

    def result(self, value):
        spacing = self.spacing(value)
        rounded = ROUNDINGS[self.suffix](Fraction(value) / spacing) * spacing
        return rounded if is_float(self.dst) else saturate(rounded, self.dst)


def saturate(value, kind):
    limits = iinfo(TYPES[kind])
    return min(max(value, int(limits.min)), int(limits.max))


CONVERSIONS = [Conversion(src, dst, end) for src in SUFFIXES for dst, ends in SUFFIXES[src].items() for end in ends]

calls = Calls()
intrinsics = calls.add_table(
    {conversion: conversion.statement() for conversion in CONVERSIONS}
    | {"vconv_deq": "set_deqscale(half(-0.375)); vconv_deq(d, a, 1, 1, 1, 4, 8)"},
    "uint8_t",
    around="""void *d = (void*)dst.GetPhyAddr(), *a = (void*)x.GetPhyAddr();
        set_mask_count(); set_vector_mask(0, n); {} set_mask_norm()""",
)


@pytest.mark.parametrize("conversion", CONVERSIONS, ids=str)
def test_conversions(conversion):
    values = conversion.inputs()
    expected = stored([conversion.result(value) for value in values], conversion.dst)
    actual = intrinsics[conversion].whole(stored(values, conversion.src), n=COUNT)
    np.testing.assert_array_equal(actual[: len(expected)], expected)
    assert not actual[len(expected) :].any()


@pytest.mark.parametrize("conversion", [each for each in CONVERSIONS if each.suffix == "r"], ids=str)
def test_the_inputs_tell_the_roundings_apart(conversion):
    values = conversion.inputs()
    outcomes = {tuple(map(conversion._replace(suffix=suffix).result, values)) for suffix in "rfcazo"}
    # With no negative results, rounding down is rounding towards zero.
    assert len(outcomes) == (5 if conversion.dst == "u8" else 6)


def test_dequantising_applies_the_scale():
    x = np.random.default_rng(0).integers(-50000, 50000, COUNT, np.int32)
    actual = intrinsics["vconv_deq"].whole(x.view(np.uint8), n=COUNT).view(np.float16)
    np.testing.assert_array_equal(actual[:COUNT], (x * -0.375).astype(np.float16))
