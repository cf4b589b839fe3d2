"""--genop with --proto: an operator that builds, and that is red until it computes its task."""

import json
import runpy
import shlex

import numpy as np
import pytest

from opsmath.base.errors import UsageError
from opsmath.gate import deliverables, formatting
from opsmath.genop.task import create_from_task
from support.cli import edit, opsmath
from support.tasks import tensor, write_task

X, W, Y = tensor("x"), tensor("w"), tensor("y")
DIM = {"name": "dim", "type": "int", "default": -1}
INDEX = tensor("y", ["int64"])


def task(folder, inputs, outputs, body, shapes, *attrs, **keys):
    cases = [(each, ["float32"], {}, [-1, 1]) for each in shapes]
    return write_task(folder / "task", inputs, outputs, body, cases, attrs, **keys)


def test_the_way_from_a_task_to_a_passing_operator(tmp_path):
    attrs = [{"name": "bendMode", "type": "str", "default": "none"}, {"name": "scale", "type": "float"}]
    cases = [
        ([[33, 65]], ["float32"], {"scale": 2.0}, [-1, 1]),
        ([[700]], ["float32"], {"scale": "-0.5", "bendMode": "abs"}, ["-inf", "inf"]),
    ]
    body = "(input.abs() if bendMode == 'abs' else input) * scale"
    write_task(tmp_path / "task", [tensor("input", ["float32"])], [tensor("out", ["float32"])], body, cases, attrs)
    created = opsmath(tmp_path, "--genop=math/mine", "--proto=task/proto.yaml").stdout
    assert "unary template" in created
    assert "does not compute the task yet" in created

    report = opsmath(tmp_path, "--verify", "--cases=task/cases.csv", status=1).stdout
    assert "0 of 2 cases passed; 2 wrong result" in report
    repeat = shlex.split(report.partition("repeat: opsmath")[2].splitlines()[0])
    assert f"--reference={tmp_path}/task/golden.py" in repeat
    bend = "if (bend_mode == 1) { AscendC::Abs(tile.x[0], tile.x[0], tile.count); }"
    kernel = tmp_path / "math/mine/op_kernel/mine.h"
    edit(kernel, "AscendC::Duplicate(tile.y, 0.0F,", f"{bend} AscendC::Muls(tile.y, tile.x[0], scale,")
    assert "2 of 2 cases passed" in opsmath(tmp_path, "--verify", "--cases=task").stdout

    opsmath(tmp_path, "--profile", "--cases=task", "--json=times.json")
    assert json.dumps(json.loads((tmp_path / "times.json").read_text())).count("input: float32[") == 2
    opsmath(tmp_path, "--export", "out")
    golden = runpy.run_path(str(tmp_path / "out/experimental/math/mine/tests/assets/golden.py"))["mine_golden"]
    got = golden(np.array([-1, 2], np.float32), bend_mode="abs", scale=3.0)
    assert (got.dtype, got.tolist()) == (np.float32, [3, 6])


def test_a_task_that_no_schedule_fits_builds_and_is_red(tmp_path):
    half = ["float16"]
    write_task(
        tmp_path / "task",
        [tensor("xs", half, is_list=True), tensor("mask", ["bool"], optional=True)],
        [tensor("first", half), tensor("signs", ["int8"])],
        "xs[0].flip(axes), xs[0].sign().to(torch.int8)",
        [([[[4, 5], [6]], None], half, {"axes": [1], "mode": 'a"\\'}, [-9, 9])],
        [{"name": "axes", "type": "ListInt"}, {"name": "mode", "type": "String", "default": None}],
    )
    assert "plain template" in opsmath(tmp_path, "--genop=math/mine", "--proto=task").stdout
    assert "'first' were never written" in opsmath(tmp_path, "--verify", "--cases=task", status=1).stdout
    example = opsmath(tmp_path, "--run_example", "mine", "eager", status=1)
    assert "left an output unwritten" in example.stdout


@pytest.mark.parametrize(
    ("template", "inputs", "output", "body", "shapes", "attrs"),
    [
        ("binary", [X, W], Y, "x * w.exp()", [[[4, 9]] * 2], []),
        ("broadcast", [X, W], Y, "x * w", [[[4, 9]] * 2, [[40, 1], [9]]], []),
        ("broadcast", [X], tensor("y", ["bool"]), "x > 0", [[[4, 9]]], []),
        ("axis", [X], Y, "x.softmax(dim)", [[[9, 9]]], [DIM]),
        ("axis", [X, W], Y, "x * w / x.norm(dim=-1, keepdim=True)", [[[4, 9], [9]]], []),
        ("reduce", [X], Y, "x.square().sum(dim)", [[[4, 9]]], [DIM]),
        ("reduce", [X], INDEX, "x.argmin(dim)", [[[4, 9]]], [DIM]),
        ("plain", [X], INDEX, "x.argmax(dim)", [[[4, 9]]], [DIM, {"name": "last", "type": "bool"}]),
        ("plain", [X], INDEX, "(x > 0).sum(dim)", [[[4, 9]]], [DIM]),
        ("plain", [X], Y, "x - x.mean()", [[[4, 9]]], []),
        ("plain", [X], Y, "x.chunk(2, dim)[0]", [[[4, 8]]], [DIM]),
    ],
)
def test_the_golden_function_decides_the_template(tmp_path, template, inputs, output, body, shapes, attrs):
    folder = tmp_path / "math/mine"
    made = create_from_task(
        folder, task(tmp_path, inputs, [output], body, shapes, *attrs, category="Elementwise"), "", False
    )
    assert (made.template, made.is_complete) == (template, "argmin" in body)
    assert (deliverables.check_files(folder).status, formatting.check(folder).status) == ("passed", "passed")


def test_a_proto_alone_is_enough_and_gives_no_reference_that_passes(tmp_path):
    source = task(tmp_path, [X], [Y], "x", [], category="Elementwise")
    (source / "golden.py").unlink()
    (source / "cases.csv").unlink()
    made = create_from_task(tmp_path / "mine", source / "proto.yaml", "", False)
    assert (made.template, "are a guess" in made.remarks[0]) == ("unary", True)
    with pytest.raises(NotImplementedError):
        runpy.run_path(str(tmp_path / "mine/reference.py"))["expected"](None)


@pytest.mark.parametrize(
    ("inputs", "outputs", "body", "words"),
    [
        ([X], [Y], "x @ x", "multiplies matrices"),
        ([X], [Y], "x[x > 0]", "depends on its inputs' values"),
        ([X], [Y, tensor("z", optional=True)], "x, x", "output 'z' of Mine is optional"),
        ([tensor("tiling")], [Y], "tiling", "cannot name a parameter 'tiling'"),
    ],
)
def test_what_cannot_be_covered_is_refused_by_name(tmp_path, inputs, outputs, body, words):
    with pytest.raises(UsageError, match=words):
        create_from_task(tmp_path / "mine", task(tmp_path, inputs, outputs, body, [[[40, 40]]]), "", False)
    assert not (tmp_path / "mine").exists()
