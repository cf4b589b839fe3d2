"""What these APIs refuse, and how undefined bytes pass through them."""

import numpy as np
import pytest

from support.shapes import call, fault

ALL = 2**128 - 1


def words(*values):
    return np.resize(values, 64).astype("u4")


@pytest.mark.parametrize(
    ("api", "dtype", "other", "args", "named"),
    [
        ("WholeReduceSum", "f4", None, [256, 1, 1, 0], "repeatTime"),
        ("BlockReduceMax", "f4", None, [1, 1, -1, 8], "srcBlkStride"),
        ("ReduceSum", "f4", None, [-1], "count"),
        ("ReduceSum", "f4", None, [257], "src"),
        ("ReduceMaxAR", "f4", None, [2, 5, False], "padded row"),
        ("Sum", "f4", None, [1, 9, 8], "elements of a row"),
        ("CumSumAlongRows", "f4", None, [2, 12], "inner"),
        ("Gather", "u1", words(0), [0, 8], "sizeof(T)"),
        ("Gather", "f4", words(0, 6), [0, 8], "byte offset"),
        ("Gather", "f4", words(0, 1024), [0, 8], "src"),
        ("Gather", "f4", words(0, 2**32 - 4), [0, 8], "src"),
        ("Gather", "f4", words(0), [0, 16_000], "srcOffset"),
        ("Gatherb", "f4", words(16), [1, 1, 8], "byte offset"),
        ("GatherMaskFixed", "f4", None, [False, 0, 1, 1, 8, 0, 8], "src1Pattern"),
        ("GatherMaskTensor", "f4", words(1), [False, 0, 1, 60000, 0, 255], "src1Pattern"),
        ("Brcb", "f4", None, [1, 0, 8], "dstBlkStride"),
        ("TransposeInPlace", "f4", None, [], "sizeof(T)"),
        ("Transpose", "f4", None, [1, 2, 3, 3, 11], "hSize * wSize"),
        ("Transpose", "f4", None, [1, 2, 4, 4, 1], "transposeType"),
        ("Transpose", "f4", None, [1, 16, 4, 4, 11], "sharedTmpBuffer"),
        ("BroadcastRows", "f4", None, [4, 5, 1, 5], "srcShape[1]"),
        ("BroadcastColumns", "f4", None, [4, 6, 4, 3], "srcShape[axis]"),
        ("BroadcastColumns", "f4", None, [2**31, 2**31, 2**31, 1], "rows"),
        ("Pad", "f4", None, [8, 7, 7, 1, 1], "padded width"),
        ("UnPad", "f4", None, [2, 16, 8], "rightPad"),
        ("SmallTopKWithFinish", "f4", None, [4, 32, 32, 8], "isHasfinish"),
        ("Sort32", "f4", words(0), [256], "repeatTime"),
        ("MrgSort", "f4", None, [4, 4, 4, 4, 5, False, 1], "validBit"),
        ("MrgSort", "f4", None, [4095, 4095, 4095, 4095, 15, False, 255], "src1"),
        ("Bilinear", "f2", words(0), [1, False, 1, 64, 1], "vROffset"),
    ],
)
def test_a_wrong_call_is_reported_by_the_name_of_its_argument(api, dtype, other, args, named):
    assert named in fault(api, np.zeros(256, dtype), np.zeros(256, dtype), other, args=args, scratch=4096)


# Only the first 40 floats of src are defined. Each row: a call, and how many bytes of dst it leaves defined.
@pytest.mark.parametrize(
    ("api", "other", "args", "mask", "defined"),
    [
        ("BlockReduceSum", None, [1, 1, 1, 8], ALL, 5 * 4),
        ("PairReduceSum", None, [1, 1, 1, 8], ALL, 20 * 4),
        ("WholeReduceSum", None, [2, 1, 1, 8], 2**40 - 1, 4),
        ("ReduceSumAR", None, [4, 8 + 1, True], ALL, 2 * 4),
        ("CumSumAlongRows", words(0), [1, 64], ALL, 40 * 4),
        ("CumSumDownColumns", None, [4, 16], ALL, 40 * 4),
        ("Gather", words(0, 156, 160), [0, 3], ALL, 2 * 4),
        ("GatherMaskFixed", None, [False, 0, 1, 1, 8, 0, 2], ALL, 20 * 4),
        ("Brcb", None, [6, 1, 8], ALL, 40 * 32),
        ("BroadcastColumns", None, [48, 3, 48, 1], ALL, 120 * 4),
        ("TransDataTo5HD", None, [1, 0, 0], ALL, 5 * 4),
        ("Sort32", words(0), [2], ALL, 32 * 8),
        (
            "SelectScalarWhereSet",
            np.arange(64, dtype="u1") // 32 * (np.arange(64, dtype="u1") < 50),
            [1, 64, 64],
            ALL,
            50 * 4,
        ),
    ],
)
def test_undefined_elements_taint_only_the_results_that_they_reach(api, other, args, mask, defined):
    arguments = (api, np.zeros(512, "f4"), np.ones(128, "f4"), other)
    options = {"args": args, "mask": mask, "loaded": 160, "keep_other": False}
    assert call(*arguments, **options, stored=defined).dst.any()
    assert "uninitialized" in fault(*arguments, **options, stored=defined + 4)


@pytest.mark.parametrize(("api", "args"), [("ReduceSum", []), ("ReduceMax", [True])])
def test_a_whole_reduction_is_tainted_by_any_element_that_it_takes(api, args):
    arguments = (api, np.zeros(8, "f4"), np.ones(64, "f4"))
    assert call(*arguments, args=[40, *args], loaded=160).dst[0] > 0
    assert "uninitialized" in fault(*arguments, args=[41, *args], loaded=160)


def test_a_source_that_was_given_up_for_reuse_holds_nothing():
    assert "uninitialized" in fault("ReduceSumReusingSource", np.zeros(8, "f4"), np.ones(32, "f4"), args=[4, 8])
