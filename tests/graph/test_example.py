"""Floor's graph example, from the checkout and against the installed package."""

import json
import subprocess

from opsmath.base.paths import ROOT
from opsmath.package.run_file import write_package
from support.cli import build, opsmath

RESULT = "Floor on [4, 2]: equals std::floor\nFloor on [301, 1000]: equals std::floor\n"
# The commands of docs/graph-mode.md.
COMPILE_AND_RUN = """
source "$0/bin/set_env.bash"
H=$ASCEND_HOME_PATH
g++ -std=c++17 "$1" -I"$0/op_proto/inc" -I"$H/include" -I"$H/include/graph" -I"$H/include/ge" \\
    -L"$H/lib64" -lgraph -lge_runner -lgraph_base -lge_compiler -o example
OPSMATH_SIM_JOURNAL=journal ./example
"""


def test_from_the_checkout():
    assert RESULT in opsmath(ROOT, "--run_example", "floor", "graph").stdout


def test_against_the_installed_package(tmp_path):
    write_package(build("floor"), tmp_path / "package.run")
    subprocess.run([tmp_path / "package.run", "--quiet", f"--install-path={tmp_path / 'opp'}"], check=True)
    vendor = tmp_path / "opp" / "vendors" / "custom_math"
    command = ["bash", "-ec", COMPILE_AND_RUN, vendor, ROOT / "math/floor/examples/test_geir_floor.cpp"]
    run = subprocess.run(
        command, cwd=tmp_path, env={"PATH": "/usr/local/bin:/usr/bin:/bin"}, capture_output=True, text=True, check=False
    )
    assert (run.returncode, run.stdout) == (0, RESULT), run.stderr
    assert [json.loads(line)["origin"] for line in (tmp_path / "journal").read_text().splitlines()] == [
        str(vendor.resolve())
    ] * 2
