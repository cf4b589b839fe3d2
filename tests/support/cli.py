"""Building operators and running the command for tests. All of it shares the checkout's compiled simulator."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from opsmath.base.paths import ROOT
from opsmath.build import build_operators
from opsmath.options import Options


def opsmath(folder, *arguments, status=0, env=None, typed=None):
    """Run the command in `folder`, which gets its build/ and build_out/. `status=None` accepts any exit status."""
    environment = os.environ | {"PYTHONPATH": str(ROOT / "scripts"), "ASCEND_HOME_PATH": ""} | (env or {})
    command = [sys.executable, "-m", "opsmath", *map(str, arguments)]
    result = subprocess.run(
        command, cwd=folder, env=environment, input=typed, capture_output=True, text=True, check=False
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert status in (None, result.returncode), f"exit status {result.returncode}\n{result.stdout}\n{result.stderr}"
    return result


def build(*names, ops_dir=None, workspace=ROOT, **options):
    """A Build in which every operator succeeded.

    The default workspace is the checkout, so all tests and workers compile an operator once. Pass tmp_path for
    operators that a test writes itself.
    """
    result = build_operators(Options(ops=names, ops_dir=ops_dir, workspace=workspace, backend="sim", **options))
    assert not result.failures, "\n".join(f"{failure.details}\n{failure.message}" for failure in result.failures)
    return result


def write_files(folder, files):
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return Path(folder)


def copy_operator(name, parent):
    """A copy of one of our operators, to edit."""
    return Path(shutil.copytree(ROOT / "math" / name, Path(parent, name)))


def edit(path, old, new):
    text = path.read_text()
    assert old in text, f"{path} no longer holds {old!r}"
    path.write_text(text.replace(old, new))
