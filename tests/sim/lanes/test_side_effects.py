"""What calls leave behind besides their results: registers, order among the pipes, and spoiled operands.

The expected values are what the toolkit's public sources for the A2 give.
"""

import numpy as np
import pytest

from support.vector_calls import Calls

ALL = 2**128 - 1
BEFORE = 0b1011


def first(count):
    return 2**count - 1


def every_other(count):
    return sum(1 << 2 * lane for lane in range(count))


# The offsets in y are 0. `bits` holds p[1] and p[2], and p[0] is a number of repeats.
STATEMENTS = {
    "Abs": "Abs(out, x, n, 1, {})",
    "Abs of a count": "Abs(out, x, n)",
    "Gather": "Gather(out, x, words, 0, n)",
    "Gather of halves": "Gather(halves, x.ReinterpretCast<half>(), words, 0, n)",
    "Gatherb": "Gatherb(out.ReinterpretCast<uint32_t>(), x.ReinterpretCast<uint32_t>(), words, 1, {})",
    "GatherMask": "GatherMask(out, x, 1, p[1], n, {1, 1, 8, 0}, kept)",
    "Brcb": "Brcb(out, x, 1, {})",
    "vbrcb": "vbrcb((uint32_t*)out.GetPhyAddr(), (uint32_t*)x.GetPhyAddr(), 1, 8, 1)",
    "CreateVecIndex": "CreateVecIndex(out, 0.0f, n)",
    "CreateVecIndex with a mask": "CreateVecIndex(out, 0.0f, n, p[0], 1, 8)",
    "CreateVecIndex with bits": "CreateVecIndex(out, 0.0f, bits, p[0], 1, 8)",
    "Arange": "Arange(out, 0.0f, 1.0f, n)",
    "ReduceMax": "ReduceMax(out, x, y, n)",
    "ReduceMin with an index": "ReduceMin(out, x, y, n, true)",
    "ReduceMax with bits": "ReduceMax(out, x, y, bits, p[0], 0)",
    "ReduceMax of halves": "ReduceMax(halves, x.ReinterpretCast<half>(), y.ReinterpretCast<half>(), n, true)",
    "ReduceSum": "ReduceSum(out, x, y, n)",
    "ReduceSum from the register": "ReduceSum<float, false>(out, x, y, 1)",
    "ReduceSum with a mask": "ReduceSum(out, x, y, n, p[0], 0)",
    "WholeReduceSum": "WholeReduceSum(out, x, n, 1, 1, 1, 8)",
    "Compare": "Compare(tmp, x, y, CMPMODE::LT, 64)",
    "Select with bits": "Select(out, words, x, 1.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, bits, 1, {})",
    "Sort32": "Sort32(out, x, words, 1)",
    "Extract": "Extract(out, words, x, 1)",
    "Transpose": "Transpose(halves, x.ReinterpretCast<half>())",
    "BilinearInterpolation": "BilinearInterpolation(halves, x.ReinterpretCast<half>(), words, "
    "x[512].ReinterpretCast<half>(), n, 1, false, 1, 128, 1, tmp[1024])",
    "Fill": "GlobalTensor<uint8_t> end = stage.global[2 * kSlot]; Fill(end, 32, uint8_t(0))",
    "Sum": "Sum(out, x, y.ReinterpretCast<uint8_t>(), SumParams{3, 512, uint32_t(n)})",
    "Mean": "Mean(out, x, y.ReinterpretCast<uint8_t>(), MeanParams{3, 512, uint32_t(n)})",
    "Broadcast": "uint32_t to[] = {2, 8}, from[] = {1, 8}; Broadcast<float, 2, 0>(out, x, to, from)",
    "Broadcast of one": "uint32_t to[] = {8}, from[] = {1}; Broadcast<float, 1, 0>(out, x, to, from)",
    "RmsNorm": "RmsNormTiling t; t.bLength = t.sLength = 1; t.hLength = t.originalHLength = 8; "
    "RmsNorm(out, x, y, 1.0f, t)",
    "Floor": "Floor(out, x, n)",
}
# p[3] chooses what is observed. The mask register is shown by the halves that a Duplicate writes.
MASK, IN_COUNTER_MODE, COPY_OUT, SCALAR_WRITE = range(4)
AROUND = f"""
    auto out = tmp.ReinterpretCast<float>();
    auto halves = tmp.ReinterpretCast<half>();
    auto words = y.ReinterpretCast<uint32_t>();
    uint64_t bits[] = {{uint64_t(p[1]), uint64_t(p[2])}}, kept = 0;
    SetVectorMask<half>(0, {BEFORE});
    if (p[3] == {IN_COUNTER_MODE}) SetMaskCount();
    if (p[3] == {SCALAR_WRITE}) dst.SetValue(0, 1);
    {{}}
    if (p[3] == {MASK}) Duplicate<half, false>(dst, 1, 0, 1, 1, 8);
    if (p[3] == {COPY_OUT}) DataCopyPad(stage.global, tmp, {{1, 2, 0, 0, 0}});
    if (p[3] == {SCALAR_WRITE}) Abs(dst, dst, 1)
"""

calls = Calls()
observed = calls.add_table(STATEMENTS, "float", "half", AROUND)
selected = calls.add_table(
    {
        "bits": "Select(out, bytes, x, x, SELMODE::VSEL_CMPMASK_SPR, 8)",
        "scalar": "Select(out, bytes, x, 2.5f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 8, 1, {})",
        "half": "Select(halves, bytes, x.ReinterpretCast<half>(), half(3), SELMODE::VSEL_TENSOR_SCALAR_MODE, 8)",
        "address": "Select(out, bytes[32], x, x, SELMODE::VSEL_TENSOR_TENSOR_MODE, 8)",
        "register": "Select<float, SELMODE::VSEL_CMPMASK_SPR>(out, x, x, 1, {})",
    },
    around="auto out = tmp.ReinterpretCast<float>(); auto halves = tmp.ReinterpretCast<half>(); "
    "auto bytes = y.ReinterpretCast<uint8_t>(); SetCmpMask(x); {} GetCmpMask(dst)",
)
other = calls.add_table(
    {
        "padded": "GlobalTensor<float> from; from.SetGlobalBuffer((float*)(memory + kSlot)); SetPadValue(5.0f);"
        "DataCopyPad(y, from, {1, 4, 0, 0, 0}, {bool(p[0]), 0, 0, 7.0f});"
        "DataCopyPad(dst, from, {1, 4, 0, 0, 0}, {false, 0, 1, 9.0f})",
        "padded wide": "GlobalTensor<int64_t> from; from.SetGlobalBuffer((int64_t*)(memory + kSlot));"
        "DataCopyPad(tmp, stage.global[kSlot], {1, 1, 0, 0, 0}, {true, 0, 1, 7});"
        "DataCopyPad(y.ReinterpretCast<int64_t>(), from, {1, 8, 0, 0, 0}, {false, 0, 1, 0})",
        "long gather": "TBuf<> big; stage.pipe.InitBuffer(big, 2 * kSlot); auto all = big.Get<uint32_t>();"
        "Duplicate(all, 0U, 16384); Gather(all, x.ReinterpretCast<uint32_t>(), all, 0, n);"
        "DataCopy(dst.ReinterpretCast<uint32_t>(), all[16376], 8)",
        "narrow pattern": "uint64_t kept;"
        "GatherMask(dst, x, y.ReinterpretCast<uint16_t>(), false, 0, {1, 1, 8, 0}, kept)",
        "contiguous counter": "SetMaskCount(); Duplicate(dst, 1.0f, n, 1, 1, 8); SetMaskNorm()",
        "flag in the way": "SetFlag<HardEvent::V_S>(p[0]); ReduceSum(dst, x, y, 8); WaitFlag<HardEvent::V_S>(p[0])",
        "AddDeqRelu": "SetDeqScale(half(1)); auto a = x.ReinterpretCast<int32_t>(), b = y.ReinterpretCast<int32_t>();"
        "AddDeqRelu((p[1] ? x : tmp.ReinterpretCast<float>()).ReinterpretCast<half>(), a, b, 64);"
        "DataCopy(dst, p[0] ? x : y, 8)",
        "lists": "auto lists = y.ReinterpretCast<uint64_t>();"
        "for (int i = 0; i < 16; ++i) { lists.SetValue(i, (uint64_t)dst[8 * i].GetPhyAddr());"
        "lists.SetValue(16 + i, (uint64_t)x[8 * i].GetPhyAddr()); }"
        "for (int i = 0; i < n; ++i) TransDataTo5HD<float>(lists, lists[16], {})",
    }
)


def arguments(what, n=8, repeats=1, bits=0):
    return {"n": n, "p": [repeats, bits, bits >> 64, what]}


@pytest.mark.parametrize(
    ("name", "given", "left"),
    [
        ("Abs", {"n": 64}, first(64)),
        ("Abs", {"n": 100}, first(100)),
        ("Abs of a count", {}, ALL),
        ("Gather", {"n": 70}, first(6)),
        ("Gather", {"n": 128}, first(64)),
        ("Gather", {"n": 0}, BEFORE),
        ("Gather of halves", {"n": 70}, first(70)),
        ("Gather of halves", {"n": 256}, ALL),
        ("Gatherb", {}, ALL),
        ("GatherMask", {"n": 0}, 0),
        ("GatherMask", {"n": 70, "bits": True}, 70),
        ("Brcb", {}, ALL),
        ("vbrcb", {}, BEFORE),
        ("CreateVecIndex", {"n": 70}, first(6)),
        ("CreateVecIndex", {"n": 8}, BEFORE),
        ("CreateVecIndex", {"n": 21}, first(5)),
        ("CreateVecIndex", {"n": 64}, first(8)),
        ("CreateVecIndex", {"n": 128}, first(64)),
        ("CreateVecIndex with a mask", {"n": 21}, first(5)),
        ("CreateVecIndex with a mask", {"n": 21, "repeats": 2}, first(21)),
        ("CreateVecIndex with bits", {"bits": 0xF0F}, BEFORE),
        ("CreateVecIndex with bits", {"bits": 0xF0F, "repeats": 2}, 0xF0F),
        ("Arange", {"n": 8}, BEFORE),
        ("Arange", {"n": 21}, first(8)),
        ("Arange", {"n": 75}, first(16)),
        ("Arange", {"n": 127}, first(64)),
        ("Arange", {"n": 128}, ALL),
        ("ReduceMax", {"n": 70}, first(2)),
        ("ReduceMax", {"n": 40}, first(40)),
        ("ReduceMax", {"n": 0}, BEFORE),
        ("ReduceMax", {"n": 3 * 64}, every_other(1)),
        ("ReduceMax", {"n": 65 * 64}, every_other(3)),
        ("ReduceMin with an index", {"n": 70}, first(2)),
        ("ReduceMin with an index", {"n": 3 * 64}, every_other(3)),
        ("ReduceMin with an index", {"n": 32 * 64}, every_other(32)),
        ("ReduceMin with an index", {"n": 33 * 64}, every_other(2)),
        ("ReduceMax of halves", {"n": 40 * 128}, every_other(40)),
        ("ReduceMax with bits", {"bits": 0xF0F}, 0xF0F),
        ("ReduceMax with bits", {"bits": 0xF0F, "repeats": 1025}, every_other(2)),
        ("ReduceSum", {"n": 70}, ALL),
        ("ReduceSum", {"n": 0}, BEFORE),
        ("ReduceSum from the register", {}, BEFORE),
        ("ReduceSum with a mask", {"n": 9}, first(9)),
        ("ReduceSum with a mask", {"repeats": 6}, 6),
        ("ReduceSum with a mask", {"repeats": 129}, first(3)),
        ("WholeReduceSum", {"n": 9}, first(9)),
        ("Compare", {}, BEFORE),
        ("Select with bits", {"bits": 0xF0F}, 0xF0F),
        ("Sort32", {}, BEFORE),
        ("Extract", {}, 0),
        ("Transpose", {}, BEFORE),
        ("BilinearInterpolation", {"n": 9}, first(9)),
        ("Fill", {}, ALL),
        ("Sum", {"n": 64}, ALL),
        ("Sum", {"n": 300}, 5),
        ("Mean", {"n": 300}, 3),
        ("Broadcast", {}, ALL),
        ("RmsNorm", {}, ALL),
        ("Floor", {}, ALL),
    ],
)
def test_the_mask_register_afterwards(name, given, left):
    written = np.flatnonzero(observed[name].whole(**arguments(MASK, **given)))
    assert bin(sum(1 << int(lane) for lane in written)) == bin(left)


STAYS_ON = "register-not-restored"
REFUSED = "parameter-out-of-range"


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        *[(name, None) for name in ("Abs of a count", "GatherMask", "ReduceSum", "Extract", "BilinearInterpolation")],
        *[(name, None) for name in ("Fill", "Sum", "Broadcast", "RmsNorm", "Floor")],
        *[(name, STAYS_ON) for name in ("Brcb", "Gatherb", "ReduceSum from the register", "ReduceMax with bits")],
        *[(name, REFUSED) for name in ("Gather", "CreateVecIndex", "Arange", "ReduceMax", "Select with bits")],
    ],
)
def test_counter_mode_is_ended_or_kept_or_in_the_way(name, rule):
    run, _ = observed[name].launch(**arguments(IN_COUNTER_MODE, n=20, bits=1))
    assert [found.rule for found in run.findings] == [rule] * bool(rule), run.report
    assert ("SetMaskCount" in run.report) == (rule == REFUSED)


def test_counter_mode_reads_the_bits_of_a_contiguous_mask_as_a_number():
    assert other["contiguous counter"].whole(n=7).sum() == 127
    assert "contiguous mask" in other["contiguous counter"].finding(n=64).what


@pytest.mark.parametrize(
    ("name", "given", "waits"),
    [
        ("ReduceSum", {"n": 70}, True),
        ("ReduceSum from the register", {}, True),
        ("ReduceSum with a mask", {"repeats": 64}, True),
        ("ReduceSum with a mask", {"repeats": 65}, False),
        ("ReduceMax", {"n": 64}, True),
        ("ReduceMin with an index", {"n": 65}, True),
        ("ReduceMin with an index", {"n": 64}, False),
        ("WholeReduceSum", {}, False),
        ("Arange", {"n": 8}, True),
        ("Arange", {"n": 9}, False),
    ],
)
def test_a_call_that_waits_for_the_vector_pipe_orders_the_copy_after_it(name, given, waits):
    run, _ = observed[name].launch(**arguments(COPY_OUT, **given))
    races = [found for found in run.findings if found.rule == "pipe-race"]
    assert len(races) == (not waits), run.report


@pytest.mark.parametrize(
    ("name", "waits"),
    [
        ("ReduceSum", True),
        ("CreateVecIndex", True),
        ("Gather", False),
        ("Broadcast of one", True),
        ("Broadcast", False),
    ],
)
def test_a_call_that_waits_for_the_scalar_pipe_orders_earlier_writes(name, waits):
    run, _ = observed[name].launch(**arguments(SCALAR_WRITE), auto_sync=False)
    assert [found.rule for found in run.findings] == ["pipe-race"] * (not waits), run.report


def test_an_inner_flag_takes_the_first_free_id():
    assert other["flag in the way"].whole(np.ones(8), p=[1])[0] == 8
    assert other["flag in the way"].finding(p=[0]).rule == "flag-set-twice"


def test_select_overwrites_the_compare_register_unless_it_works_from_it():
    x, y = np.float32([[1, 2, 3, 4], [5, 6, 7, 8]])
    left = {mode: call.whole(x, y)[:4] for mode, call in selected.items()}
    assert list(left["bits"]) == list(y)
    assert list(left["scalar"]) == [2.5] * 4
    assert list(left["half"].view("f2")) == [3] * 8
    assert list(left["address"].view("u4")) == [2 * 32768 + 32] * 4
    assert list(left["register"]) == list(x)


def test_a_copy_that_pads_overwrites_the_padding_value():
    assert list(other["padded"].whole([1], p=[False])[:3]) == [1, 5, 5]
    assert list(other["padded"].whole([1], p=[True])[:3]) == [1, 7, 7]
    assert not other["padded wide"].launch()[0].findings


def test_a_gather_of_a_count_has_fewer_than_256_whole_repeats():
    assert other["long gather"].whole([3], n=16383)[6] == 3
    assert "count" in other["long gather"].finding(n=16384).what


def test_a_pattern_is_as_wide_as_the_elements():
    assert "src1Pattern" in other["narrow pattern"].finding().what


def test_add_deq_relu_spoils_its_first_source():
    assert "AddDeqRelu" in other["AddDeqRelu"].launch(p=[True, False])[0].report
    assert other["AddDeqRelu"].whole(y=[2], p=[False, False])[0] == 2
    in_place = other["AddDeqRelu"].whole(np.int32([3]).view("f4"), np.int32([4]).view("f4"), p=[True, True])
    assert in_place.view("f2")[0] == 7


def test_address_lists_in_tensors_serve_once():
    assert other["lists"].whole([0, 3], n=1)[16] == 3
    assert other["lists"].launch(n=2)[0].failed
