"""Hand-written aclnn functions, inferred dtypes and huge sizes, on an operator that an attribute makes faulty."""

import json
import re

import pytest

from opsmath.options import Options
from opsmath.verify.result import Verdict
from opsmath.verify.run import verify
from support.cli import build
from support.planted import OPERATORS, faults_in

FAULTS = faults_in("scaler")
NAMES = {number: name for name, number in FAULTS.items()}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    built, settings = build("scaler", ops_dir=OPERATORS), tmp_path_factory.mktemp("scaler") / "op.yaml"

    def run(text, **options):
        settings.write_text(f"reference: reference.scaled\n{text}\n")
        return verify(built, Options(settings=settings, jobs=1, **options))[0]

    return run


def examples(faults, *shapes):
    calls = [
        f"{{shapes: {{x: {shape}}}, attributes: {{fault: {FAULTS[name]}}}}}" for name in faults for shape in shapes
    ]
    return f"derive_shapes: false\nexamples: [{', '.join(calls)}]"


def fault_of(case):
    return NAMES[case.attributes.get("fault", 0)]


def failing(result):
    """The cases that fail, by the fault that they were given."""
    found = {}
    for case, outcome in result.outcomes:
        if outcome.faults:
            found.setdefault(fault_of(case), []).append((case, outcome.faults[0]))
    return found


def test_right_functions_pass_and_a_sibling_is_left_alone(run):
    result = run("attributes: {factor: [2, -0.5], fault: 0, result: 0}", keywords="aclnn or inferred")
    assert result.problems == ()
    assert all(outcome.passed for _, outcome in result.outcomes)
    for entry in ("aclnnScaler", "aclnnInplaceScaler"):
        for dtype in ("float32", "float16"):
            cases = [c for c, _ in result.outcomes if c.entry == entry and not c.misuse and c.dtypes[0] == dtype]
            assert {"contiguous", "offset", "strided", "transposed", "reversed"} <= {case.layout for case in cases}
            assert {(), (0,)} <= {case.common_shape for case in cases}
            assert any(case.attributes.get("factor") == -0.5 for case in cases)
            assert max(case.size for case in cases) > 40 * 16384
    assert any(note.startswith("no values went through aclnnUnscaler: by its name") for note in result.notes)


def test_wrong_values_and_dtypes_fail_and_honest_refusals_do_not(run):
    wrong = ["NegatesFactor", "InplaceIgnoresFactor", "InfersInt32", "InfersNothing", "InfersFloat16ForFloat32"]
    wrong.append("WrongWithoutKernel")
    right = ["None", "RightRefusingFloat16", "RightNeedingBuiltIn", "RightWithoutKernel"]
    settings = examples([*right, *wrong], [5, 7], [])
    result = run(settings, keywords="(example and not huge) or inferred")
    found = failing(result)
    assert set(found) == set(wrong)
    assert {case.entry for case, _ in found["NegatesFactor"]} == {"aclnnScaler", "aclnnInplaceScaler"}
    assert {case.entry for case, _ in found["InplaceIgnoresFactor"]} == {"aclnnInplaceScaler"}
    (problem,) = (problem for problem in result.problems if problem.fault.cause == "values of float32")
    assert run(settings, case=problem.case.to_json()).problems[0].fault == problem.fault
    assert "gives 'y' as nothing" in found["InfersNothing"][0][1].message
    ((case, fault),) = found["InfersFloat16ForFloat32"]
    assert case.dtypes == ("float32", "float32")
    assert "gives 'y' as float16, and for these inputs the OpDef has 'y' as float32" in fault.message.replace(
        " for result = 0", ""
    )
    skipped = {
        (fault_of(case), outcome.skipped)
        for case, outcome in result.outcomes
        if case.entry == "aclnnScaler" and outcome.skipped
    }
    assert skipped == {
        ("RightRefusingFloat16", "aclnnScaler refuses some dtypes or attribute values of the OpDef"),
        ("RightNeedingBuiltIn", "aclnnScaler needs the AI CPU, or a built-in operator that the simulator lacks"),
        ("RightWithoutKernel", "aclnnScaler answers some calls without the operator's kernel"),
    }


@pytest.mark.parametrize(
    ("fault", "shape", "verdict"),
    [
        ("IgnoresInputStrides", [5, 7], Verdict.WRONG),
        ("IgnoresOutputStrides", [5, 7], Verdict.WRONG),
        ("ForgetsEmpty", [0, 3], Verdict.REFUSED),
        ("RightRefusingViews", [5, 7], None),
    ],
)
def test_views_and_empty_tensors_go_through_a_function(run, fault, shape, verdict):
    case = {"dtypes": ["float32"] * 2, "shapes": {"x": shape}, "attributes": {"fault": FAULTS[fault]}}
    result = run("ranks: [2]", case=json.dumps(case | {"layout": "transposed", "entry": "aclnnScaler"}))
    assert [problem.fault.verdict for problem in result.problems] == [verdict] * bool(verdict)
    assert result.outcomes[0][1].skipped == ("" if verdict else "aclnnScaler refuses some views")


def test_huge_sizes_grow_from_examples_and_right_kernels_pass(run):
    right = ["RightInTwoPasses", "None", "RightInTurns", "RightInTurnsOnlyWhenHuge", "RightUpTo2To29"]
    result = run(examples(right, [4]), keywords="huge")
    assert result.problems == ()
    passed = [case for case, outcome in result.outcomes if outcome.passed and case.huge == "rehearsal"]
    assert all(any(fault_of(case) == name and case.size > 2**32 for case in passed) for name in right[:-1])
    assert max(case.size for case in passed if fault_of(case) == "RightUpTo2To29") == 2**29


def test_offsets_and_counts_that_wrap_are_found(run):
    expected = {
        "UnsignedBytesBelowLimit": "falls back by a multiple of 2\\^32",
        "SignedBytesBelowLimit": "leaves out .* of 'x'|bytes outside",
        "WrapsLateInTurns": "falls back by a multiple of 2\\^32",
        "WrapsLateOnOneCore": "falls back by a multiple of 2\\^32",
        "TileCountIn16Bits": "the first and last cores end by byte",
        "RoundsUpIn32Bits": "never touches",
    }
    found = failing(run(examples(expected, [4]), keywords="huge"))
    assert set(found) == set(expected)
    for name, words in expected.items():
        assert any(re.search(words, fault.message) for _, fault in found[name]), found[name]
