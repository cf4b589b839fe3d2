"""A task folder of cann-bench gives cases and a reference to an operator whose names may be others."""

import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opsmath.base.dtypes import BY_NAME
from opsmath.base.errors import UsageError
from opsmath.cases.case import case_from_json
from opsmath.cases.case_files import golden_of, read_cases
from opsmath.cases.loading import find_reference
from opsmath.cases.operands import attributes_of, make_inputs
from opsmath.operator.model import Attribute, Operator, Parameter
from support.cli import edit
from support.tasks import FLOATS, tensor, write_task


def parameter(name, dtypes=FLOATS, presence="required", passing="tensor"):
    return Parameter(name, presence, tuple(BY_NAME[each] for each in dtypes), ("ND",) * len(dtypes), passing)


def operator(inputs, outputs, *attributes):
    return Operator("other", "Other", tuple(inputs), tuple(outputs), attributes, ())


def evaluated(folder, operator, case):
    inputs = make_inputs(operator, case)
    reference = find_reference(golden_of(folder, operator, alone=True), operator, ())
    return inputs, reference, reference(list(inputs.values()), attributes_of(operator, case), case.dtypes)


INDICES = ["int64"] * 2
AXIS, KEEP = Attribute("axis", "int", False, 0), Attribute("keep_dims", "bool", False, True)
PEAK = operator([parameter("x")], [parameter("where", INDICES), parameter("values")], AXIS, KEEP)


@pytest.fixture
def peak(tmp_path):
    pointing = {"compare": False, "index_gather": {"input": "input", "dim_attr": "dim"}}
    return write_task(
        tmp_path,
        [tensor("input")],
        [tensor("values"), tensor("indices", ["int64"], **pointing)],
        "torch.max(input, dim, keepdim)",
        [
            ([[3, 40]], ["float16"], {"dim": -1}, [2, 3]),
            ([[5, 6]], ["float32"], {"dim": 0, "keepdim": True}, [["-inf", "inf"]]),
            ([[50]], ["float32"], {"dim": 0}, ["nan", "nan"]),
        ],
        [{"name": "dim", "type": "int64", "required": True}, {"name": "keepdim", "type": "BOOL", "default": False}],
    )


@pytest.mark.parametrize("file", ["", "cases.csv", "proto.yaml"])
def test_the_cases_get_the_operators_names_and_the_tasks_defaults(peak, file):
    first, second, _ = read_cases(peak / file, PEAK, alone=True)
    assert (first.dtypes, first.shapes, first.label) == (("float16", "int64", "float16"), {"x": (3, 40)}, "1")
    assert [first.attributes, second.attributes] == [{"axis": -1, "keep_dims": False}, {"axis": 0, "keep_dims": True}]


def test_the_values_follow_the_ranges(peak):
    within, unbounded, with_nan = (make_inputs(PEAK, case)["x"] for case in read_cases(peak, PEAK, alone=True))
    assert 2 <= within.min() < within.max() <= 3
    assert sorted(set(unbounded[~np.isfinite(unbounded)].tolist())) == [-np.inf, np.inf]
    assert 0 < np.isnan(with_nan).sum() < with_nan.size


def test_the_golden_function_gives_the_outputs_in_the_operators_order(peak):
    inputs, reference, (places, values) = evaluated(peak, PEAK, read_cases(peak, PEAK, alone=True)[0])
    assert (places.tolist(), values.tolist()) == (inputs["x"].argmax(-1).tolist(), inputs["x"].max(-1).tolist())
    assert "input is x; dim is axis" in reference.name


def test_an_index_may_point_at_an_equal_element_and_at_no_other(peak):
    reference = find_reference(str(peak / "golden.py"), PEAK, ())
    x, own = np.array([[7, 1, 7]] * 4, np.float16), np.zeros(4, np.int64)
    assert reference.alternative(0, [x], {"axis": 1}, np.array([2, 1, -1, 3]), own).tolist() == [2, 0, 0, 0]
    assert reference.alternative(1, [x], {"axis": 1}, np.ones(4), np.full(4, 7.0)).tolist() == [7] * 4


@pytest.mark.parametrize(
    ("name", "own", "right", "wrong"),
    [("top", [0, 1, 2], [2, 0, 1], [0, 0, 1]), ("cummax", [0, 1, 2], [0, 0, 1], [1, 1, 2])],
)
def test_equal_elements_are_not_taken_twice_nor_ahead_of_a_scan(peak, name, own, right, wrong):
    reference = find_reference(str(peak / "golden.py"), PEAK, ())
    reference.function.task = dataclasses.replace(reference.function.task, function=name)

    def accepts(indices):
        return reference.alternative(0, [np.ones(3)], {"axis": 0}, np.array(indices), np.array(own)).tolist() == indices

    assert (accepts(right), accepts(wrong)) == (True, False)


def test_among_several_operators_only_the_tasks_namesake_takes_it(peak):
    assert (read_cases(peak, PEAK), golden_of(peak, PEAK, alone=False)) == ([None] * 3, None)


def test_an_attribute_may_be_a_constant_input(tmp_path):
    cases = [([[2, 3, 4]], ["float32"], {"perm": [2, 0, 1]}, [-1, 1])]
    write_task(tmp_path, [tensor("x")], [tensor("y")], "x.permute(perm)", cases, [{"name": "perm", "type": "int[]"}])
    turn = operator([parameter("x"), parameter("perm", INDICES, passing="array")], [parameter("y")])
    inputs, _, (got,) = evaluated(tmp_path, turn, *read_cases(tmp_path, turn, alone=True))
    assert got.tolist() == inputs["x"].transpose(2, 0, 1).tolist()


def test_lists_absent_inputs_and_get_input(tmp_path):
    write_task(
        tmp_path,
        [tensor("xs", is_list=True), tensor("bias", optional=True), tensor("order", optional=True)],
        [tensor("y")],
        "torch.cat(xs) * scale + order + (bias is not None)",
        [([[[2], [3]], None, [5]], [["float16"], None, "float16"], {"scale": "1e-1"}, [[[1, 2]], None, [-9, 9]])],
        [{"name": "scale", "type": "float"}],
        "def get_input(xs, bias, order, **_):\n    return [xs, bias, order[torch.randperm(5)].abs()]\n",
    )
    inputs = [parameter("xs", presence="dynamic"), parameter("b", presence="optional"), parameter("order")]
    joined = operator(inputs, [parameter("y")], Attribute("factor", "float", True))
    (case,) = read_cases(tmp_path, joined, alone=True)
    drawn, _, (got,) = evaluated(tmp_path, joined, case)
    assert (drawn["b"], drawn["order"].dtype, drawn["order"].min() >= 0) == (None, np.float16, True)
    np.testing.assert_allclose(got, np.concatenate(drawn["xs"]).astype(float) * 0.1 + drawn["order"], rtol=1e-6)
    assert make_inputs(joined, case_from_json(case.to_json(), joined))["order"].tolist() == drawn["order"].tolist()


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (operator(PEAK.inputs, PEAK.outputs[:1], AXIS, KEEP), "gives values, indices, and other gives where"),
        (operator(PEAK.inputs, PEAK.outputs, AXIS), "cases.csv:3: other has no attribute for the task's 'keepdim'"),
        (operator(PEAK.inputs, PEAK.outputs, AXIS, KEEP, Attribute("p", "float", True)), "needs the attribute 'p'"),
        (operator([*PEAK.inputs, parameter("z")], PEAK.outputs, AXIS, KEEP), "input 'z' is missing"),
    ],
)
def test_an_operator_that_does_not_fit_is_refused_by_name(peak, other, words):
    with pytest.raises(UsageError, match=words):
        read_cases(peak, other, alone=True)


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("proto.yaml", "BOOL", "maybe", r"proto.yaml:\d+: unknown type 'maybe'"),
        ("proto.yaml", "float16", "float17", "unknown dtype 'float17'"),
        ("proto.yaml", "outputs:", "results:", "the key 'outputs' is missing"),
        ("proto.yaml", "dim_attr: dim", "dim_attr: axis", "index_gather names 'axis'"),
        ("cases.csv", "[[3, 40]]", "[[3, -4]]", r"cases.csv:2: \(3, -4\) is no shape"),
        ("cases.csv", "[2, 3]", "[2, 3, 4]", "not .lowest, highest."),
        ("cases.csv", '""dim"": -1', '""dim"": 0.5', "'dim' is of type int"),
        ("cases.csv", '""dim"": -1', '""dimm"": 1', "unknown attribute 'dimm'"),
    ],
)
def test_a_mistake_is_named_with_its_place(peak, file, old, new, words):
    edit(peak / file, old, new)
    with pytest.raises(UsageError, match=words):
        read_cases(peak, PEAK, alone=True)


def test_cases_without_their_proto_are_refused(peak):
    (peak / "proto.yaml").unlink()
    with pytest.raises(UsageError, match=r"holds no proto\.yaml"):
        read_cases(peak / "cases.csv", PEAK, alone=True)


CELLS = st.recursive(
    st.sampled_from([None, 0, 3, -1, 0.5, True, "float16", "inf", "", {"dim": 0}]),
    lambda inner: st.lists(inner, max_size=3),
)


@given(st.integers(0, 3), CELLS)
def test_any_cell_gives_a_case_or_a_message(tmp_path_factory, column, cell):
    row = [[[3, 4]], ["float16"], {"dim": 0}, [0, 1]]
    row[column] = cell
    attrs = [{"name": "dim", "type": "int"}]
    folder = write_task(tmp_path_factory.mktemp("task"), [tensor("x")], [tensor("y")], "x", [row], attrs)
    plain = operator([parameter("x")], [parameter("y")], AXIS)
    try:
        (case,) = read_cases(folder, plain, alone=True)
    except UsageError as error:
        assert "cases.csv:2: " in str(error)
    else:
        assert make_inputs(plain, case)["x"].shape == case.shapes["x"]
