"""--verify finds the calls that a fault hides in, and says what it never reached."""

import math
import random
import re
from pathlib import Path

import pytest

from opsmath.base.paths import ROOT
from opsmath.build.request import build_request
from opsmath.cases.case import case_from_json
from opsmath.cases.operands import make_inputs
from opsmath.gate import stages
from opsmath.gate.report import markdown_summary, terminal_text
from opsmath.options import Options
from opsmath.verify.result import Verdict
from opsmath.verify.run import verify
from support.cli import build, opsmath, write_files

SEARCHED = Path(__file__).parent / "searched"
PICKY = SEARCHED / "picky"
SECRET = 611
# As the operator's sources have them.
HIDING_PLACES = {
    "a key for one shape": lambda case: case.shapes["x"][1:] == (SECRET, 3),
    "a constant of the kernel": lambda case: case.shapes["x"][-1] == 1234 and math.prod(case.shapes["x"][:-1]) > 1,
    "a remainder": lambda case: math.prod(case.shapes["x"][:-1]) % 1000 == 777,
    "a quotient": lambda case: (case.shapes_of("tables")[0][0] + 15) // 16 == 300,
    "the length of a list": lambda case: len(case.shapes_of("tables")) == 23,
    "an integer attribute": lambda case: case.attributes.get("steps") == -41,
    "a real attribute": lambda case: case.attributes.get("factor") == 0.625,
    "a string attribute": lambda case: case.attributes.get("mode") == "negated",
    "the value of an input": lambda case: case.values["offset"] == (99,),
    "a chip with more cores": lambda case: case.chip in ("Ascend910B1", "Ascend910B2"),
}


def settings(folder, secret, more_refused=""):
    text = (PICKY / "op.yaml").read_text().replace("secret: 0", f"secret: {secret}")
    return write_files(folder, {"op.yaml": text.replace("refused:\n", f"refused:\n{more_refused}")}) / "op.yaml"


@pytest.fixture(scope="module")
def picky():
    return build("picky", ops_dir=SEARCHED)


@pytest.fixture(scope="module")
def faulty(picky, tmp_path_factory):
    path = settings(tmp_path_factory.mktemp("settings"), SECRET, "  - attributes: {steps: 5}\n")
    return verify(picky, Options(settings=path, ops_dir=SEARCHED, workspace=ROOT))[0]


def test_every_hiding_place_is_found_and_no_other_call_fails(picky, faulty):
    wrong = [case for case, outcome in faulty.outcomes if any(f.verdict is Verdict.WRONG for f in outcome.faults)]
    causes = [[name for name, holds in HIDING_PLACES.items() if holds(case)] for case in wrong]
    assert all(causes)
    assert {names[0] for names in causes if len(names) == 1} == set(HIDING_PLACES)
    assert min(case.size for case in wrong if HIDING_PLACES["a key for one shape"](case)) == SECRET * 3

    (accepted,) = (problem for problem in faulty.problems if problem.fault.verdict is not Verdict.WRONG)
    assert (accepted.fault.verdict, accepted.case.attributes["steps"]) == (Verdict.UNCHECKED, 5)
    assert sum(case.family == "refused" and outcome.passed for case, outcome in faulty.outcomes) == 2

    for case, _ in faulty.outcomes[::7]:
        assert case_from_json(case.to_json(), picky.operators[0]) == case


def test_indices_reach_both_ends_of_their_axis(picky):
    text = '{"dtypes":["float32","float32","int32","int64","float32"],"shapes":{"tables":[[900]],"picks":[50]},'
    for index, lowest in (('["tables",0,false]', 0), ('["tables",-1,true]', -900)):
        case = case_from_json(f'{text}"indexes":{{"picks":{index}}}}}', picky.operators[0])
        picks = make_inputs(picky.operators[0], case)["picks"]
        assert (picks.min(), picks.max()) == (lowest, 899)


@pytest.mark.parametrize("seed", range(2))
def test_a_key_is_found_whatever_its_constant_and_the_seed(tmp_path, seed):
    secret = random.Random(seed).randrange(5, 9000)
    arguments = f"--ops-dir={SEARCHED}", "--ops=picky", f"--settings={settings(tmp_path, secret)}", f"--seed={seed + 1}"
    output = opsmath(ROOT, "--verify", *arguments, "-k", "key", status=1).stdout
    assert f"x of shape (1, {secret}, 3)" in output
    assert "reached:" not in output  # of a few cases, that would say little


def test_the_gate_shows_what_was_reached_and_fails_a_key_that_was_not(picky):
    request = stages.GateRequest(build_request(Options(ops_dir=SEARCHED, workspace=ROOT)), 0, 120, fix=False)
    (stage,) = (stage for stage in stages.STAGES if stage.name == "verify")
    result = stages.run_stage(stage, stages.Candidate(picky.built[0].folder, request, picky, picky, None))
    assert result.outcome.status == "FAILED"
    assert result.outcome.message.startswith("no call reached the tiling key 1, 2;")

    def line_of(file, text):
        return 1 + next(at for at, line in enumerate((PICKY / file).read_text().splitlines()) if text in line)

    def listed(report, file):
        spans = re.search(rf"never reached: picky/{file}:(.*)", report)[1].split(", ")
        return {n for span in spans for n in range(int(span.split("-")[0]), int(span.split("-")[-1]) + 1)}

    kernel, tiling = "op_kernel/picky.cpp", "op_host/picky_tiling.cpp"
    for report in (terminal_text([result], verbose=False), markdown_summary([result], "all")):
        assert "1 of 4 tiling keys" in report
        assert "tiling key 3 cannot be reached, says op.yaml: only for a chip without vector cores" in report
        assert line_of(kernel, "// never reached") in listed(report, kernel)
        assert line_of(kernel, "to.SetValue(at") not in listed(report, kernel)
        assert line_of(tiling, "SetTilingKey") in listed(report, tiling)
        assert line_of(tiling, "return ge::GRAPH_FAILED") not in listed(report, tiling)
