"""Running the gate on a workspace, and reading its reports."""

import os
import subprocess
import sys
from types import SimpleNamespace
from xml.etree import ElementTree

from opsmath.base.paths import ROOT

# The command, with the workspace's operators held to the warnings of those in a checkout's math/.
STRICT = """
import functools, pathlib, sys
from opsmath.cli import main as cli
from opsmath.gate import stages
from opsmath.operator import lookup
lookup.SHIPPED = pathlib.Path("math").resolve()
stages.VerifyRequest = functools.partial(stages.VerifyRequest, keywords=sys.argv.pop(1) or None)
sys.exit(cli.main())
"""


def gate(workspace, *arguments, status, keywords=""):
    """With `keywords`, the stage `verify` runs only the cases that they select."""
    command = [sys.executable, "-c", STRICT, keywords, "--check", *arguments]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "scripts")}
    run = subprocess.run(command, cwd=workspace, env=environment, capture_output=True, text=True, check=False)
    output = run.stdout
    assert (run.returncode, "Traceback" in run.stderr) == (status, False), output + run.stderr
    cases = ElementTree.parse(workspace / "build_out/check/junit.xml").iter("testcase")
    failed = {(case.get("classname"), case.get("name")): case.find("failure") for case in cases}
    return SimpleNamespace(
        output=output,
        ran=set(failed),
        failures={key: f"{found.get('message')}\n{found.text}" for key, found in failed.items() if found is not None},
        summary=(workspace / "build_out/check/summary.md").read_text(),
    )
