"""The gate passes what --genop writes, and each stage fails a faulty change. Two runs serve most of these tests."""

import re
import shutil
from types import SimpleNamespace

import pytest

from opsmath.base.paths import ROOT
from opsmath.build import revision
from opsmath.build.request import build_request
from opsmath.gate import stages, timing
from opsmath.gate.result import PASSED
from opsmath.gate.selection import Scope, select
from opsmath.gate.stages import STAGES, Stage
from opsmath.genop.create import create_operator
from opsmath.operator.lookup import OperatorFolder
from opsmath.options import Options
from support.cli import copy_operator, edit, write_files
from support.gate import gate
from support.git import git, start_repository

TEMPLATES = {"square": "unary", "sum_of_two": "binary", "times": "plain"}
SQUARING = "AscendC::Mul(tile.y, tile.x[0], tile.x[0], tile.count);"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gate") / "算子 work"
    for name, template in TEMPLATES.items():
        create_operator(folder / "math" / name, template, "opsmath")
    start_repository(folder)
    return folder


@pytest.fixture(scope="module")
def clean(workspace):
    return gate(workspace, "--all", status=0)


@pytest.fixture(scope="module")
def faulty(workspace, clean):
    git(workspace, "switch", "--create", "faults")
    square, total, times = (workspace / "math" / name for name in TEMPLATES)
    edit(square / "op_kernel/square.h", SQUARING, f"for(int i=0;i<8;++i) {SQUARING}")
    edit(square / "reference.py", "np.square(x)", "np.square(x) + 1")
    edit(square / "op.yaml", "# tolerance: 2", "absolute_tolerance: 1.0e+38\ntolerance: 2")
    edit(square / "README.md", "float32, float16, bfloat16", "float32, float16")
    edit(square / "examples/test_aclnn_square.cpp", "aclrtSetDevice(0)", "aclrtSetDevice(99)")
    edit(total / "reference.py", "np.add(x1, x2)", "np.where(x1.size == 1, 7, np.add(x1, x2))")
    edit(times / "op_kernel/times.h", "x_[offset], extent,", "x_[offset + 1], extent,")
    for folder in (square, times):
        edit(folder / f"op_host/{folder.name}_def.cpp", "OP_ADD", "int Helper() { return 1; }\n\nOP_ADD")
    create_operator(workspace / "math/untidy", "unary", "opsmath")
    edit(workspace / "math/untidy/op_kernel/untidy.h", SQUARING, "Elementwise::ScratchBytes<0>(tile);")
    write_files(workspace, {"my drafts/Half-Done/op_host/a.cpp": "#error not yet\n"})
    return gate(workspace, status=1, keywords="rank")  # the clean run has had all cases, and these show each fault


def test_each_template_passes_every_stage(clean):
    assert clean.ran == {(name, stage.name) for name in TEMPLATES for stage in STAGES}
    assert clean.failures == {}
    assert "skipped" not in clean.output


def test_the_name_of_a_built_in_is_a_notice(clean):
    assert [line.split(",")[0] for line in clean.output.splitlines() if "built-in" in line] == ["notice: square"]


def test_a_readme_that_was_not_written_is_a_notice(clean):
    assert "notice: times, readme: README.md still has the template's words" in clean.summary


def test_results_that_pass_only_by_a_wide_tolerance_are_a_notice(faulty):
    assert "notice: square, verify: outside the precision standard" in faulty.summary


FAULTS = {
    ("Half-Done", "files"): ["CMakeLists.txt is missing", "add it", "op_kernel/Half-Done.cpp"],
    ("Half-Done", "naming"): ["rename the folder", "half_done"],
    ("Half-Done", "build"): ["a.cpp:1", "not yet", "try it with --pkg --ops=Half-Done --ops-dir='my drafts'"],
    ("square", "format"): ["op_kernel/square.h:", "run --check --fix"],
    ("square", "readme"): ["the OpDef has float32, float16, bfloat16", "run --check --fix"],
    ("square", "package"): ["exit status 1", "--run_example square eager", "aclrtSetDevice(99) returned"],
    ("square", "time"): ["slower than at the base", "5% is allowed", "--profile --ops=square"],
    ("sum_of_two", "verify"): ["wrong result", "repeat: opsmath --verify --ops=sum_of_two"],
    ("times", "verify"): ["sanitizer finding", "times.h:"],
    ("times", "package"): ["the sanitizer found global-read-in-padding", "--run_example times eager"],
    ("times", "link"): ["square and times both define ops::Helper()", "make it static"],
    ("times", "time"): ["runs at the base, but no longer", "--profile --ops=times"],
    ("untidy", "build"): ["untidy.h:14: too few scratch tiles: raise their count"],
}


@pytest.mark.parametrize("key", FAULTS, ids="-".join)
def test_a_faulty_change_fails_its_stage_and_is_told_what_to_do(faulty, key):
    for text in (faulty.failures[key], faulty.output, faulty.summary):
        assert [words for words in FAULTS[key] if words not in text] == []


def test_no_other_stage_fails_and_one_table_ends_the_run(faulty):
    assert set(faulty.failures) == set(FAULTS)
    header, *rows, _, verdict = faulty.output.splitlines()[-8:]
    assert header.split() == ["Operator", *(stage.name for stage in STAGES)]
    assert [row.split().count("FAILED") for row in rows] == [3, 4, 1, 4, 1]
    assert verdict == "The gate failed for 5 of 5 operators"


def test_a_stage_that_breaks_fails_alone_and_namesakes_are_told_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = tuple(OperatorFolder("abs", tmp_path / place / "abs") for place in ("math", "copy"))
    table = [Stage("broken", lambda it: 1 / 0, needs_build=False), Stage("sound", lambda it: PASSED, needs_build=False)]
    monkeypatch.setattr(stages, "STAGES", table)
    monkeypatch.setattr(stages, "prepare", lambda *_: [SimpleNamespace(folder=folder) for folder in folders])
    results = stages.run_gate(
        SimpleNamespace(folders=folders), stages.GateRequest(build_request(Options()), 0, 1, fix=False)
    )
    assert [(result.folder.name, result.outcome.status) for result in results] == [
        (name, status) for name in ("math/abs", "copy/abs") for status in ("FAILED", "passed")
    ]
    assert "ZeroDivisionError" in results[0].outcome.message


def test_the_base_is_timed_with_its_own_common_code_and_under_its_former_name(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "common", tmp_path / "common")
    copy_operator("floor", tmp_path / "math")
    loop, call = "common/inc/elementwise/loop.h", "formula.Compute(tile);"
    edit(tmp_path / loop, call, f"for (int i = 0; i < 32; ++i) {call}")
    start_repository(tmp_path)
    shutil.copy(ROOT / loop, tmp_path / loop)
    git(tmp_path, "mv", "math/floor", "math/round_down")
    for module in (timing, revision):
        monkeypatch.setattr(module, "ROOT", tmp_path)
    monkeypatch.setattr(timing, "_SIZES", (100_003,))

    request = build_request(Options(workspace=tmp_path, backend="sim"))
    selection = select(Scope(), request)
    (baseline,) = timing.build_baselines(selection, selection.folders, request).values()
    outcome = timing.check(OperatorFolder("floor", ROOT / "math/floor"), baseline, request, timeout=120)
    assert re.search(r"at worst -[1-9]\d\.\d% in 3 of 3 calls", outcome.message)


def test_a_committed_template_is_no_baseline_for_the_operator_made_of_it(tmp_path):
    folder = tmp_path / "math/mine"
    create_operator(folder, "unary", "opsmath")
    start_repository(tmp_path)
    edit(folder / "op_kernel/mine.h", SQUARING, SQUARING * 8)
    edit(folder / "README.md", "The reference that [op.yaml](op.yaml) names defines the result.", "It is a square.")

    request = build_request(Options(workspace=tmp_path, backend="sim"))
    selection = select(Scope(), request)
    (outcome,) = timing.build_baselines(selection, selection.folders, request).values()
    assert (outcome.status, "as --genop described it" in outcome.message) == ("notice", True)
