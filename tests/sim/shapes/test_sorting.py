"""Sorting and merging against NumPy's stable sort."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from support.shapes import FLOATS, SEEDS, call, noise, quick


def record_type(dtype):
    return np.dtype({"names": ["score", "index"], "formats": [dtype, "u4"], "offsets": [0, 4]})


def scores_with_ties(dtype, count, seed):
    scores = noise(dtype, count, seed).round()
    scores[3::17], scores[5::19] = np.inf, -np.inf
    return scores


def descending(scores, run):
    return (np.argsort(-scores.reshape(-1, run), kind="stable") + np.arange(0, len(scores), run)[:, None]).ravel()


@quick
@given(FLOATS, st.integers(1, 70), SEEDS)
def test_sorting_keeps_the_order_of_equal_scores(dtype, repeats, seed):
    count = 32 * repeats
    scores, index = scores_with_ties(dtype, count, seed), np.arange(count, 0, -1, dtype="u4")
    records = call("Sort32", np.zeros(count * 8 // dtype.itemsize, dtype), scores, index, args=[repeats]).dst
    order = descending(scores, 32)
    assert records.view(record_type(dtype)).tolist() == list(zip(scores[order], index[order], strict=True))
    for api, run in {"SortRuns": 32, "SortFully": count}.items():
        result = call(api, np.zeros_like(scores), scores, index, args=[repeats], scratch=count * 16)
        np.testing.assert_array_equal(result.dst, scores[descending(scores, run)])
        np.testing.assert_array_equal(result.other, index[descending(scores, run)])


def sorted_lists(dtype, lengths, seed):
    lists = [-np.sort(-scores_with_ties(dtype, length, seed + i)) for i, length in enumerate(lengths)]
    records = np.zeros(sum(lengths), record_type(dtype))
    records["score"], records["index"] = np.concatenate(lists), range(len(records))
    return records


@quick
@given(FLOATS, st.lists(st.integers(1, 50), min_size=4, max_size=4), st.integers(2, 4), st.booleans(), SEEDS)
def test_merging(dtype, lengths, lists, stops, seed):
    records = sorted_lists(dtype, lengths, seed)
    src = records.view(dtype)
    result = call("MrgSort", np.zeros_like(src), src, np.zeros(8, "u4"), args=[*lengths, 2**lists - 1, stops, 1])
    ends = np.cumsum(lengths)
    order = descending(records["score"][: ends[lists - 1]], ends[lists - 1])
    if stops:
        order = order[: np.flatnonzero(np.isin(order, ends - 1))[0] + 1]
        np.testing.assert_array_equal(result.other[:4], np.histogram(order, [0, *ends])[0])
    assert result.dst.view(records.dtype).tolist() == records[order].tolist() + [(0, 0)] * (len(records) - len(order))


def test_merging_repeats_over_equal_lists_that_lie_end_to_end():
    records = sorted_lists(np.dtype("f4"), [8] * 12, 0)
    src = records.view("f4")
    dst = call("MrgSort", np.zeros_like(src), src, args=[8, 8, 8, 8, 15, False, 3]).dst
    np.testing.assert_array_equal(dst.view(records.dtype), records[descending(records["score"], 32)])
