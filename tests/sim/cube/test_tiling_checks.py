"""Tilings that break one constraint each, beside a twin that just keeps it; and constant tilings."""

from pathlib import Path

import numpy as np
import pytest

from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role
from support.matmuls import TILING_FIELDS

SOURCE = Path(__file__).with_name("tiling_checks.cpp")
LINE = next(number for number, text in enumerate(SOURCE.read_text().splitlines(), 1) if "// blamed" in text)
OBJECTS = "norm mdl special preload outer long basic shared_l0 nbuffer int8 nz vector batch ibshare"
SOUND = dict.fromkeys(["M", "N", "Ka", "Kb", "singleCoreM", "singleCoreN", "singleCoreK"], 256)
SOUND |= dict.fromkeys(["baseM", "baseN", "baseK"], 64) | dict.fromkeys(["depthA1", "depthB1", "dbL0A", "dbL0B"], 2)
SOUND |= dict.fromkeys(["usedCoreNum", "stepM", "stepN", "stepKa", "stepKb", "dbL0C"], 1)
LAYOUTS = {name: 1 if name[-1] in "BNG" else 256 for name in TILING_FIELDS if "Layout" in name} | {"BatchNum": 2}
FULL_L1 = {"baseM": 128, "baseN": 128, "stepKa": 8, "stepKb": 8, "depthA1": 16, "depthB1": 16}
LONG_K = dict.fromkeys(["Ka", "Kb", "singleCoreK"], 1024)

# The object, what makes the twin, what then breaks it, and words of the finding.
INVALID = [
    ("norm", {}, {"baseK": 0}, "baseK is 0"),
    ("norm", {}, {"depthB1": -1}, "depthB1 is -1"),
    ("mdl", {}, {"stepKa": 0}, "stepKa is 0"),
    ("norm", {"isBias": 1}, {"isBias": 2}, "isBias is 2"),
    ("norm", {"iterateOrder": 1}, {"iterateOrder": 2}, "iterateOrder is 2"),
    ("norm", {"dbL0C": 2}, {"dbL0C": 3}, "dbL0C is 3"),
    ("norm", {"baseN": 48}, {"baseN": 40}, "baseN is 40"),
    ("norm", {"baseK": 48}, {"baseK": 24}, "multiple of 16"),
    ("int8", {"baseK": 32}, {"baseK": 48}, "multiple of 32"),
    ("norm", {"baseM": 256}, {"baseK": 80}, "81920 bytes, but L0A"),
    ("norm", {"baseN": 256, "baseK": 128, "dbL0B": 1}, {"dbL0B": 2}, "131072 bytes, but L0B"),
    ("norm", {"baseM": 128, "baseN": 256}, {"dbL0C": 2}, "262144 bytes, but L0C"),
    ("norm", {"baseN": 272, "baseK": 32}, {"isBias": 1}, "1088 bytes, but BT"),
    ("norm", FULL_L1, {"isBias": 1}, "524800 bytes, but L1"),
    ("mdl", {"stepKa": 2, "depthA1": 4}, {"depthA1": 3}, "depthA1 is 3"),
    ("mdl", {"stepM": 2, "stepKa": 4, "depthA1": 8}, {"stepKa": 2}, "stepM is 2"),
    ("special", {"stepN": 2}, {"stepN": 3, "depthB1": 3}, "stepN is 3"),
    ("mdl", LONG_K | {"stepKa": 2, "stepKb": 4, "depthB1": 4}, {"stepKb": 3, "depthB1": 3}, "8 and 6 loads"),
    ("preload", {"stepKb": 4, "depthB1": 8}, {"depthB1": 4}, "doMTE2Preload along N"),
    ("outer", {"stepN": 2, "singleCoreK": 64}, {"stepN": 1}, "stepN is 1"),
    ("outer", {"stepN": 2, "singleCoreK": 64, "stepKb": 2, "depthB1": 4}, {"singleCoreK": 65}, "within baseK"),
    ("shared_l0", {"baseM": 256, "dbL0A": 1}, {"baseK": 80}, "isA2B2Shared"),
    ("nbuffer", {"singleCoreK": 64, "singleCoreM": 64}, {"singleCoreK": 65}, "NBuffer33"),
    ("norm", {"N": 65535}, {"N": 65536}, "intrinsicsCheck"),
    ("vector", {"M": 1, "singleCoreM": 1}, {"M": 2}, "VECTOR"),
    ("batch", LAYOUTS, {"BLayoutInfoG": 0}, "SetBLayout"),
    ("ibshare", LONG_K | {"singleCoreN": 128}, {"N": 512, "singleCoreN": 272}, "IBShare"),
]
IRREGULAR = [
    ("norm", {}, {"dbL0C": 0}, "dbL0C is 0"),
    ("norm", {}, {"depthA1": 3}, "depthA1 is 3"),
    ("norm", {"singleCoreN": 40, "baseN": 48}, {"baseN": 40}, "baseN is 40"),
    ("long", {"N": 70000}, {"singleCoreM": 272}, "singleCoreM is 272"),
    ("norm", {}, {"Kb": 255}, "Kb only 255"),
    ("norm", {"usedCoreNum": 20}, {"usedCoreNum": 21}, "usedCoreNum is 21"),
    ("nz", {"singleCoreM": 240}, {"singleCoreM": 250}, "A is NZ"),
    ("mdl", LONG_K | {"stepKa": 8, "depthA1": 8, "stepKb": 2}, {"singleCoreK": 576}, "2 and 5 loads"),
    ("basic", {}, {"baseN": 32}, "the config has 64"),
    ("basic", {}, {"singleCoreM": 200}, "without tails"),
    ("batch", LAYOUTS, {"BatchNum": 3}, "3 batches"),
]


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(SOURCE)


def initialise(kernels, name, fields):
    assert fields.keys() <= set(TILING_FIELDS)
    tiling = np.int32([fields.get(field, 0) for field in TILING_FIELDS])
    return kernels.launch("Initialise", Tensor(tiling, Role.PARAMETERS, "tiling"), OBJECTS.split().index(name))


@pytest.mark.parametrize("case", INVALID + IRREGULAR, ids=lambda case: case[3])
def test_a_broken_constraint_is_named(kernels, case):
    name, twin, fault, words = case
    warnings = ["matmul-outside-manual"] * (name == "ibshare")  # which the manual has only for mixed kernels
    assert initialise(kernels, name, SOUND | twin).rules == warnings
    run = initialise(kernels, name, SOUND | twin | fault)
    rule = "matmul-tiling-invalid" if case in INVALID else "matmul-tiling-irregular"
    assert [(found.rule, found.line) for found in run.findings if found.rule not in warnings] == [(rule, LINE)]
    assert words in run.report
    assert run.failed == (case in INVALID)


def test_an_object_with_an_empty_tiling_may_lie_unused(kernels):
    assert initialise(kernels, "norm", {}).report == ""


def test_constant_tilings_fill_the_buffers(kernels):
    numbers = np.zeros(46, np.int32)
    assert kernels.launch("Publish", Tensor(numbers, Role.OUTPUT, "out")).report == ""
    # singleCoreK, baseM, dbL0A, stepN, stepKa, stepKb, depthA1, depthB1, isBias
    assert numbers[:36].reshape(4, 9).tolist() == [
        [4096, 128, 2, 1, 4, 4, 8, 8, 0],
        [4096, 128, 2, 1, 1, 1, 2, 2, 0],
        [128, 256, 1, 1, 1, 1, 1, 1, 0],
        [-1, 128, 2, -1, -1, -1, -1, -1, 1],
    ]
    assert numbers[36:].tolist() == [3, 48, 2, 8, 12, 4, 3, 0, 512, 1]
