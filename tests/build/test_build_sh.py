"""When build.sh sets up .venv. The interpreter is a stand-in that logs its calls, so nothing is downloaded."""

import os
import shutil
import subprocess

import pytest

from opsmath.base.paths import ROOT
from support.cli import write_files

PYTHON = """#!/bin/bash
case "$*" in
    -c*) ;;
    "-m venv"*) echo venv >>"$LOG"; mkdir -p "$3/bin" "$3/lib"; cp "$0" "$3/bin/python" ;;
    *"-m pip"*) echo "pip ${*: -1}" >>"$LOG"; sleep 0.1; [[ -z ${PIP_FAILS-} ]] ;;
    *) echo "$OPSMATH_WORKSPACE|$PWD|$#" ;;
esac
"""


class Checkout:
    def __init__(self, scratch):
        self.scratch = scratch
        self.folder = scratch / "a checkout"
        self.folder.mkdir()
        shutil.copy(ROOT / "build.sh", self.folder)
        (self.folder / "pyproject.toml").write_text("first\n")
        (scratch / "python").write_text(PYTHON)
        (scratch / "python").chmod(0o755)

    def start(self, *arguments, **variables):
        variables |= {"PYTHON": str(self.scratch / "python"), "LOG": str(self.scratch / "log")}
        command = ["bash", self.folder / "build.sh", *arguments]
        return subprocess.Popen(
            command, cwd=self.scratch, env=os.environ | variables, stdout=subprocess.PIPE, text=True
        )

    def steps(self, *arguments, status=0, copies=1, **variables):
        (self.scratch / "log").write_text("")
        for process in [self.start(*arguments, **variables) for _ in range(copies)]:
            self.output = process.communicate()[0]
            assert process.returncode == status
        return (self.scratch / "log").read_text().splitlines()


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def test_set_up_happens_once_and_again_when_needed(checkout):
    assert checkout.steps("--ops-dir=two words", copies=3) == ["venv", "pip ."]
    assert checkout.output == f"{checkout.folder}|{checkout.scratch}|2\n"
    assert checkout.steps() == []
    assert checkout.steps("-u") == ["pip .[dev]"]
    assert checkout.steps("-u") == checkout.steps() == []
    (checkout.folder / "pyproject.toml").write_text("second\n")
    assert checkout.steps() == ["pip ."]
    checkout.folder = checkout.folder.rename(checkout.scratch / "moved")
    assert checkout.steps() == ["venv", "pip ."]


def test_an_unfinished_set_up_starts_over(checkout):
    assert checkout.steps(status=2, PIP_FAILS="1") == ["venv", "pip ."]
    assert checkout.steps() == ["venv", "pip ."]


def test_an_environment_that_the_user_made_is_never_deleted(checkout):
    venv = write_files(checkout.folder / ".venv", {"lib/theirs.py": ""})
    assert checkout.steps(status=2) == []
    (venv / "bin").mkdir()
    shutil.copy(checkout.scratch / "python", venv / "bin")
    assert checkout.steps(status=2, PIP_FAILS="1") == checkout.steps() == ["pip ."]
    assert (venv / "lib/theirs.py").exists()
