"""A verdict is green only over values that were compared, with each operator's own reference."""

import json

import pytest

from support.cli import opsmath, write_files
from support.tiny import tiny_operator

CASE = "--case=" + json.dumps({"dtypes": ["float32"] * 2, "shapes": {"x": [5]}})
GOLDEN = "tests/assets/golden.py"
LISTED = "__golden__ = {{'kernel': {{'{}': 'flip'}}}}\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("references")
    for name, offset in (("one", 1), ("two", 2)):
        tiny_operator(folder / "math", name, offset)
    return write_files(folder, {"cases.csv": 'input_shapes,input_dtypes\n"((5,),)","(\'float32\',)"\n'})


def test_without_a_reference_the_last_line_does_not_say_passed(folder):
    output = opsmath(folder, "--verify", "--ops=one", CASE, "--junitxml=report.xml").stdout
    assert output.splitlines()[-1] == "1 ran with no value compared"
    assert "no value was compared" in (folder / "report.xml").read_text()


def test_helper_modules_of_one_name_stay_each_operators_own(folder):
    for name, offset in (("one", 1), ("two", 2)):
        golden = LISTED.format(name) + "import helper\ndef flip(x, **_): return x[::-1] + helper.OFFSET\n"
        write_files(folder / "math" / name, {GOLDEN: golden, "tests/assets/helper.py": f"OFFSET = {offset}"})
    assert opsmath(folder, "--verify", "--cases=cases.csv", "-j1").stdout.splitlines()[-1] == "2 passed"


@pytest.mark.parametrize(
    ("golden", "words"),
    [
        ("import absent_package\n", "No module named 'absent_package'"),
        ("def flip(:\n", "SyntaxError"),
        (LISTED.format("another"), "does not list 'one'"),
    ],
)
def test_a_golden_file_that_cannot_run_fails_its_operator_alone(folder, golden, words):
    right = LISTED.format("two") + "def flip(x, **_): return x[::-1] + 2\n"
    write_files(folder / "math", {f"one/{GOLDEN}": golden, f"two/{GOLDEN}": right})
    output = opsmath(folder, "--verify", "--cases=cases.csv", "-j1", status=1).stdout
    assert words in output
    assert output.splitlines()[-1] == "1 FAILED, 1 passed"
