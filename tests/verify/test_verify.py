"""--verify passes what is right, and exits with 1 for each kind of fault."""

import json
import re
import shlex
import shutil
from xml.etree import ElementTree

import pytest

from opsmath.base.paths import ROOT
from opsmath.options import Options
from opsmath.verify.result import Verdict
from opsmath.verify.run import verify
from support.cli import build, opsmath, write_files
from support.planted import FAULTS, OPERATORS

TRIPLE = ("--verify", f"--ops-dir={OPERATORS}", "--ops=triple")
FIXED_INFERSHAPE = """#include "register/op_impl_registry.h"
static ge::graphStatus Infer(gert::InferShapeContext* context)
{
    *context->GetOutputShape(0) = gert::Shape({3, 5});
    return context->GetInputShape(0)->GetDim(0) == 2 ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
}
IMPL_OP_INFERSHAPE(Careless).InferShape(Infer);
"""


def planted(tmp_path, fault, *arguments, status=1, settings="reference: reference.triple"):
    write_files(tmp_path, {"op.yaml": f"{settings}\nattributes: {{fault: {FAULTS[fault]}}}\n"})
    return opsmath(ROOT, *TRIPLE, f"--settings={tmp_path / 'op.yaml'}", *arguments, status=status).stdout


def repeat_arguments(output):
    words = shlex.split(re.search(r"repeat: (.*)", output)[1])
    return words[words.index("--verify") :]


def test_floor_and_sleep_pass(tmp_path):
    write_files(tmp_path, {"conftest.py": "raise SystemExit(9)", "pytest.ini": "[pytest]\naddopts = --no-such-flag"})
    environment = {"PYTEST_ADDOPTS": "--no-such-flag", "TMPDIR": str(tmp_path)}
    report = tmp_path / "结果.xml"
    output = opsmath(ROOT, "--verify", "--ops=floor,sleep", "-j2", f"--junitxml={report}", env=environment).stdout
    for dtype in ("float32", "float16", "bfloat16"):
        assert f"  {dtype}: worst error 0 ULP; meets the precision standard" in output
    suite = ElementTree.parse(report).find("testsuite")
    assert (suite.get("failures"), suite.get("errors"), suite.get("skipped")) == ("0", "0", "0")
    names = {case.get("name") for case in suite}
    assert names >= {
        "rank-float32-8",
        "empty-float16-0",
        "every-bfloat16",
        "null-float32-executor",
        "attribute-cycles_33",
    }
    assert {"inplace-float16-strided", "passthrough-int64-strided", "huge-float16-78643x65536"} <= names


def test_a_wait_is_compared_with_the_reference(tmp_path):
    write_files(tmp_path, {"op.yaml": "reference: slower.ticks\nattributes: {cycles: [0, 330]}\n"})
    write_files(tmp_path, {"slower.py": "def ticks(*, cycles):\n    return cycles // 30\n"})
    output = opsmath(ROOT, "--verify", "--ops=sleep", f"--settings={tmp_path / 'op.yaml'}", status=1).stdout
    assert "cycles = 330\n    the slowest core waited for 10 ticks instead of the reference's 11" in output


def test_the_test_operators_pass_without_a_fault():
    options = Options(jobs=1)
    mixer, triple = verify(build("mixer", "triple", ops_dir=OPERATORS), options)
    assert (mixer.problems, triple.problems) == ((), ())
    assert all(outcome.passed for _, outcome in mixer.outcomes + triple.outcomes)
    assert "float32, bfloat16, int32: tiles of 1696 elements on 6 cores" in triple.notes
    assert [item.dtype for item in mixer.precision] == ["bool", "float32"]


# The fault, the derived cases that are enough to show it, and what the summary must say.
PLANTED = [
    ("BytesAsElements", "matrix-float32", r"SANITIZER FINDING.*\[ub-"),
    ("ScratchOverBudget", "rank-float32-1", r"SANITIZER FINDING.*\[ub-over-budget"),
    ("LengthIgnoresStart", "matrix-float32", r"SANITIZER FINDING.*\[global-"),
    ("FixedLengthRead", "small-float32", r"SANITIZER FINDING.*\[global-read"),
    ("RoundedUpWrite", "small-float32", r"SANITIZER FINDING.*x of shape \(1,\)"),
    ("NoEvent", "rank-float32-1", r"SANITIZER FINDING.*race"),
    ("FlagOnWrongPipe", "rank-float32-1", r"SANITIZER FINDING.*race"),
    ("QueueForTwoPipes", "rank-float32-1", r"SANITIZER FINDING.*race"),
    ("UnorderedStores", "boundary-float32", r"SANITIZER FINDING.*race"),
    ("NegativeAxis", "attribute-float32", r"WRONG RESULT.*axis = -1"),
    ("NarrowsUpward", "every", r"WRONG RESULT.*rounded upward.*meets the precision standard"),
    ("IntegersThroughFloat", "int32 and wide", r"WRONG RESULT.*int32, x of shape \(1,\)"),
    ("DropsFullTile", "boundary-float32", r"WRONG RESULT.*1696 of the \d+ elements of 'y' were never written"),
    ("DropsOneElement", "boundary-float32", r"WRONG RESULT.* 1 of the \d+ elements of 'y' were never written"),
    ("EmptyLeftover", "boundary-float32", r"SANITIZER FINDING.*\[global-"),
    ("Count32", "huge-bfloat16-5153960755", r"WRONG AT HUGE SIZE in 1 case"),
    ("Offset32", "huge-bfloat16-5153960755", r"WRONG AT HUGE SIZE in 1 case"),
    ("IgnoredTileSearch", "huge-bfloat16-5153960755", r"WRONG AT HUGE SIZE in 1 case.*round and round"),
    ("RefusesEmpty", "empty", r"REFUSED.*561001"),
    ("RefusesRank0", "rank-float32", r"REFUSED in 1 case.*x of shape \(\).*561002"),
    ("NoWorkspaceForRank0", "rank-float32", r"SANITIZER FINDING in 1 case.*x of shape \(\).*workspace"),
    ("WritesInput", "rank-float32-1", r"the input 'x' was written to"),
    ("TilingCrashes", "small-float32", r"CRASH in 1 case.*SIGFPE in the first phase.*5 of 6 cases passed"),
    ("KernelCrashes", "small-float32", r"CRASH in 1 case.*kernel-crash.*5 of 6 cases passed"),
    ("KeepsState", "small-float32", r"WRONG RESULT in 5 cases.*only after other calls in one process"),
]


@pytest.mark.parametrize(("fault", "cases", "expected"), PLANTED, ids=[row[0] for row in PLANTED])
def test_a_planted_fault_fails(tmp_path, fault, cases, expected):
    output = planted(tmp_path, fault, "-k", cases)
    assert re.search(expected, output, re.DOTALL), output


def test_precision_lost_at_large_quotients_shrinks_to_one_element_and_repeats(tmp_path):
    output = planted(tmp_path, "LargeQuotients", "-k", "wide-float32", settings="reference: reference.remainder")
    message = re.search(r"1 of 1 elements differ from an exact reference.*", output)[0]
    assert message in opsmath(ROOT, *repeat_arguments(output), status=1).stdout


def test_shapes_and_attributes_stay_as_declared(tmp_path):
    example = "derive_shapes: false\nexamples: [{shapes: {x: [3, 5]}, attributes: {axis: 1}}]"
    output = planted(tmp_path, "RoundedUpWrite", "-k", "example or attribute", "-v", settings=example)
    assert "smallest: float32, x of shape (3, 5)" in output
    assert "axis_" not in output
    output = planted(tmp_path, "RoundedUpWrite", "-k", "rank-float32", settings="ranks: [3]")
    assert "smallest: float32, x of shape (1, 1, 1)" in output


def test_exactness_is_tried_on_more_than_one_row(tmp_path):
    settings = "reference: reference.inexact_unless_one_row"
    assert "3 of 3 cases passed" in planted(tmp_path, "None", "-k", "matrix-float32", settings=settings, status=0)


def test_a_hang_costs_one_case(tmp_path):
    header = "testcase_name,input_shapes,input_dtypes,attributes\n"
    rows = [f'n{size},"(({size},),)",float32,"{{\'fault\': {FAULTS["TilingHangs"]}}}"\n' for size in (64, 65, 66)]
    write_files(tmp_path, {"cases.csv": header + "".join(rows)})
    output = opsmath(ROOT, *TRIPLE, f"--cases={tmp_path / 'cases.csv'}", "--timeout=3", status=1).stdout
    assert "no answer within 3 s in the first phase" in output
    assert "2 of 3 cases passed; 1 crash" in output


def test_without_a_reference_it_says_so_and_still_finds_a_dropped_tail(tmp_path):
    output = planted(tmp_path, "DropsOneElement", "-k", "boundary-int32", settings="")
    assert "the sanitizer ran alone" in output
    assert "never written" in output


def test_a_strangers_operator():
    (result,) = verify(build("careless", ops_dir=OPERATORS), Options(reference="numpy.add"))
    failed = {(problem.fault.verdict, case.family) for problem in result.problems for case in problem.seen_in}
    assert failed == {(Verdict.REFUSED, "rank"), (Verdict.CRASH, "null")}
    assert result.counts == {Verdict.REFUSED: 8, Verdict.CRASH: 1}
    assert "aclnnInplaceCarelessGetWorkspaceSize, given a null 'selfRef'" in result.problems[1].fault.message
    assert "float16: tiles of 4000 elements on one core" in result.notes


def test_golden_files_are_found(tmp_path):
    shutil.copytree(OPERATORS / "careless", tmp_path / "math/careless")
    golden = "__golden__ = {'kernel': {'careless': 'add'}}\ndef add(x, y, **kwargs):\n"
    golden += "    assert x.dtype == kwargs['input_dtypes'][0] == 'float16'\n    return x + y\n"
    tensor = {"type": "tensor", "dtype": "fp16", "shape": [3, 5], "range_values": [-9, 9]}
    files = {"math/careless/tests/assets/golden.py": golden, "atk.json": json.dumps([{"inputs": [tensor, tensor]}])}
    files["math/careless/op_host/careless_infershape.cpp"] = FIXED_INFERSHAPE
    write_files(tmp_path, files)
    result = opsmath(tmp_path, "--verify", "--cases=atk.json")
    assert "careless, against add of golden.py" in result.stdout
    assert "1 of 1 cases passed" in result.stdout
    assert not list((tmp_path / "math").rglob("__pycache__"))

    # A wrong infershape is one fault, and does not make the kernel look guilty of overrunning its output.
    for rows, words in ((4, "gives 'z' the shape (3, 5), and the reference (4, 16)"), (2, "infershape refused")):
        case = json.dumps({"dtypes": ["float16"] * 3, "shapes": {"x": [rows, 16], "y": [rows, 16]}})
        output = opsmath(tmp_path, "--verify", "--ops=careless", f"--case={case}", status=1).stdout
        assert words in output
        assert "float16: worst error 0 ULP" in output
        assert "SANITIZER" not in output
    short = json.dumps(
        {"dtypes": ["float16"] * 3, "shapes": {"x": [4, 16], "y": [4, 16]}, "misuse": "shape", "argument": "x"}
    )
    output = opsmath(tmp_path, "--verify", "--ops=careless", f"--case={short}", status=1).stdout
    assert "1 skipped: infershape is wrong" in output


@pytest.mark.parametrize(
    ("argument", "words"),
    [
        ("--reference=numpy.flor", "cannot load the reference numpy.flor"),
        ('--case={"dtypes":["float32"]}', "1 dtypes are given"),
        ("--settings=nowhere.yaml", "is not a file"),
    ],
)
def test_a_wrong_call_exits_with_2(argument, words):
    assert words in opsmath(ROOT, *TRIPLE, argument, status=2).stderr
