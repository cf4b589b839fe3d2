"""What --verify finds in host code, and what it leaves alone."""

import os
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.cli import opsmath, write_files
from support.tiny import tiny_operator

SOURCE = Path(__file__).with_name("host_faults.cpp").read_text()
LINES = SOURCE.splitlines()
MARK = re.compile(r"case (\d+):.*  // ([a-z-]+)(?: in (\w+))?(?:: (.*))?")
CASES = {int(mark[1]): (line, *mark.groups()[1:]) for line, text in enumerate(LINES, 1) if (mark := MARK.search(text))}
AGAIN, SPYING = (101, 113, 119), 300
REFERENCE = f"""import os
def expected(x):
    if x.size == {SPYING}:
        assert "libasan" in open("/proc/self/maps").read()
        child = os.popen("cat /proc/self/maps; env").read()
        assert "libasan" not in child and "symbolize" not in child
    return x[::-1]
"""


def line_of(mark):
    return next(number for number, text in enumerate(LINES, 1) if text.endswith(f"  // {mark}"))


@pytest.fixture(scope="module")
def verified(tmp_path_factory):
    """The folder, the summary, and each case's failure by its name."""
    folder = tmp_path_factory.mktemp("host")
    files = {"op_host/faults.h": SOURCE, "op.yaml": "reference: reference.expected\n", "reference.py": REFERENCE}
    fault = "(Misbehave(context, count, 1), 0)"
    tiny_operator(folder / "math", "rash", fault, '#include "faults.h"', "Infer(context);", files)
    names = {f"n{count}": count for count in (*CASES, SPYING)} | {f"again{count}": count for count in AGAIN}
    rows = [f'{name},"(({count},),)","(\'float32\',)"' for name, count in names.items()]
    write_files(folder, {"cases.csv": "\n".join(["testcase_name,input_shapes,input_dtypes", *rows])})
    summary = opsmath(folder, "--verify", "--ops=rash", "--cases=cases.csv", "--junitxml=all.xml", status=1).stdout
    cases = ElementTree.parse(folder / "all.xml").iter("testcase")
    return folder, summary, {case.get("name").rpartition("-")[2]: case.findtext("failure", "") for case in cases}


@pytest.mark.parametrize("count", CASES)
def test_each_fault_is_one_finding_on_its_line(verified, count):
    line, rule, function, words = CASES[count]
    failure = verified[2][f"n{count}"]
    if rule == "none":
        assert failure == ""
        return
    line = line_of(function) if function else line
    first, remedy, _repeat = failure.splitlines()
    assert first.startswith(f"sanitizer finding: rash/op_host/faults.h:{line}: [{rule}] ")
    assert words in first
    assert remedy.startswith("remedy: ")


def test_a_fault_is_found_each_time(verified):
    _, summary, failures = verified
    for count in AGAIN:
        assert failures[f"again{count}"].splitlines()[0] == failures[f"n{count}"].splitlines()[0]
    assert "REFUSED" not in summary
    assert "CRASH" not in summary


@pytest.mark.skipif("OPSMATH_SIM_SANITIZE" in os.environ, reason="then every Python is")
def test_programs_that_a_worker_starts_are_not_sanitized(verified):
    assert verified[2][f"n{SPYING}"] == ""


def test_an_error_that_is_ignored_only_at_huge_sizes_is_found(verified):
    summary = opsmath(verified[0], "--verify", "--ops=rash", "-k", "huge", status=1).stdout
    assert (
        f"faults.h:{line_of('Huge')}: [ignored-error] tiling returned success after it had logged the error: too many"
        in summary
    )


def test_a_compiler_without_libasan_is_named(tmp_path):
    script = (
        f'#!/bin/sh\n[ "$1" = -print-file-name=libasan.so ] && exec echo libasan.so\nexec {shutil.which("g++")} "$@"\n'
    )
    compiler = write_files(tmp_path, {"g++": script}) / "g++"
    compiler.chmod(0o755)
    result = opsmath(tmp_path, "--verify", "--ops=sleep", status=2, env={"CXX": str(compiler)})
    assert f"{compiler} has no libasan.so" in result.stderr
