"""--profile with --cases and --compare."""

import json
from html.parser import HTMLParser

import pytest

from opsmath.base.paths import ROOT
from opsmath.chips import find_chip
from support.cli import copy_operator, edit, opsmath
from support.git import git, start_repository

HOSTILE = "</script><img src=x>"
CASES = f"""\
testcase_name,op_name,input_shapes,input_dtypes,is_enabled
small,floor,"((300,),)","('float32',)",
{HOSTILE},floor,"((512,1024),)","('float32',)",
empty,floor,"((0,3),)","('float32',)",
off,floor,"((5,),)","('float32',)",False
theirs,abs,"((5,),)","('float32',)",
"""


def profiled(folder, tmp_path, *arguments, status=0):
    result = opsmath(folder, "--profile", *arguments, f"--json={tmp_path}/out.json", status=status)
    return result.stdout, json.loads((tmp_path / "out.json").read_text())


def parsed(page):
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed(page.read_text())
    return tags, texts


def test_each_case_of_a_file_takes_what_it_takes_alone(tmp_path):
    file = tmp_path / "cases.csv"
    file.write_text(CASES + """refused,floor,"((5,),)","('complex64',)",\n""", encoding="utf-8-sig", newline="\r\n")
    printed, figures = profiled(ROOT, tmp_path, "--ops=floor", f"--cases={file}", "--l2=warm", status=1)
    _, large, empty, refused = figures["cases"]
    _, alone = profiled(ROOT, tmp_path, "--ops=floor", "--dtype=float32", "--shape=512,1024", "--l2=warm")
    assert (large["name"], large["task_duration_us"]) == (HOSTILE, alone["task_duration_us"])
    assert "empty" in empty["error"]
    assert "plain C++" not in figures["note"]
    assert refused["task_duration_us"] is None
    for said in (f"{alone['task_duration_us']:.2f}", refused["error"], "2 of the file's 6", "Modelled, not measured"):
        assert said in printed
    tags, texts = parsed(ROOT / "build_out/profile/floor/cases.html")
    assert (tags.count("script"), tags.count("img"), tags.count("tr")) == (1, 0, 5)
    assert HOSTILE in texts


def test_a_revision_and_a_folder_are_compared_with_the_working_tree(tmp_path):
    floor = copy_operator("floor", tmp_path / "math")
    start_repository(tmp_path)
    git(tmp_path, "branch", "floor")
    loop = "uint64_t a = tile.count; for (int i = 0; i < 50000; ++i) a = a * a + i; /* <b>é */"
    edit(floor / "op_kernel/floor.h", "AscendC::Cast(", f"{loop}\nif (a != 0) AscendC::Cast(")
    (tmp_path / "cases.csv").write_text(CASES)

    _, figures = profiled(tmp_path, tmp_path, "--ops=floor", "--cases=cases.csv", "--compare=HEAD")
    small, large, empty = figures["cases"]
    added = 4 * 50000 / find_chip(figures["chip"]).clock_mhz  # a product, a sum, a step and a branch in each trip
    assert small["task_duration_us"] - small["other"]["task_duration_us"] == pytest.approx(added, rel=0.01)
    assert figures["geometric_mean_ratio"] == pytest.approx((small["ratio"] * large["ratio"]) ** 0.5)
    assert empty["ratio"] is None
    assert "The cost of plain C++ is only a rough one" in figures["note"]

    _, figures = profiled(tmp_path, tmp_path, "--dtype=float32", "--shape=300", "--compare=./math/floor")
    assert (figures["task_duration_us"], figures["ratio"]) == (small["task_duration_us"], 1)
    assert "--compare=floor^0" in opsmath(tmp_path, "--profile", "--compare=floor", status=2).stderr
    assert "is a range" in opsmath(tmp_path, "--profile", "--compare=HEAD..HEAD", status=2).stderr

    _, figures = profiled(tmp_path, tmp_path, "--dtype=float32", "--shape=300")
    dearest = figures["lines"][0]
    assert loop in (floor / "op_kernel/floor.h").read_text().split("\n")[dearest["line"] - 1]
    _, texts = parsed(tmp_path / "build_out/profile/floor/profile.html")
    assert any(loop in text for text in texts)
    assert any("inQueues_" in text for text in texts)  # of common/


def test_another_operator_gets_the_same_tensors(tmp_path):
    printed, figures = profiled(ROOT, tmp_path, "--ops=round", "--dtype=float32", "--shape=64,64", "--compare=floor")
    assert [row["other"]["case"] for row in figures["cases"]] == [f"x: float32[{n}, 64]" for n in (64, 16, 4)]
    assert figures["ratio"] == figures["task_duration_us"] / figures["other"]["task_duration_us"]
    assert "floor has no counterpart of decimals" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--compare=no-such-thing"], "names no operator"),
        (["--compare="], "empty"),
        (["--cases=a.csv", "--shape=3"], "leave --dtype"),
        (["--cases=no-such-file.csv"], "cannot read"),
    ],
)
def test_a_wrong_request_is_explained(arguments, message):
    assert message in opsmath(ROOT, "--profile", "--ops=floor", *arguments, status=2).stderr
