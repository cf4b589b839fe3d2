"""--soc: what is built for each SoC, and one package for both."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from opsmath.base.paths import ROOT
from opsmath.cli.main import parse_arguments
from support import cli
from support.tiny import CALLER, tiny_operator

OPERATORS = Path(__file__).with_name("operators")
BOTH = "--soc=ascend910b,ascend950"
_CALL = "import sys, numpy, opsmath; print(*opsmath.load(sys.argv[1]).stamp(numpy.zeros(4, sys.argv[2])))"


def installed(folder, *arguments):
    cli.opsmath(folder, *arguments)
    (package,) = folder.glob("build_out/*.run")
    top = folder / "-".join(arguments).replace("/", "_")[-40:]
    subprocess.run(["bash", package, f"--install-path={top}", "--quiet"], check=True, capture_output=True)
    return top / "vendors/custom_math"


def stamp(tree, dtype, chip=""):
    environment = {name: value for name, value in os.environ.items() if name != "OPSMATH_SIM_CHIP"}
    environment |= {"PYTHONPATH": str(ROOT / "scripts")} | ({"OPSMATH_SIM_CHIP": chip} if chip else {})
    command = [sys.executable, "-c", _CALL, tree, dtype]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    return result.stdout.strip() or result.stderr.splitlines()[-1]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("socs")
    shutil.copytree(OPERATORS, folder / "math")
    tiny_operator(folder / "math", "older")
    return folder


@pytest.fixture(scope="module")
def both(workspace):
    return installed(workspace, BOTH)


@pytest.mark.parametrize(
    ("chip", "dtype", "facts"),
    [
        ("", "float32", "22 40 1 2201"),
        ("Ascend950PR_9589", "float32", "35 64 2 3510"),
        ("Ascend950PR_9599", "int8", "35 72 2 3510"),
    ],
)
def test_each_chip_gets_its_own_tiling_kernel_and_dtypes(both, chip, dtype, facts):
    assert stamp(both, dtype, chip) == facts


def test_a_dtype_of_the_other_soc_is_refused(both):
    assert "int8" in stamp(both, "int8").lower()


def test_an_operator_is_packaged_for_the_socs_that_it_declares(both):
    kernels = {f"{path.parent.name}/{path.name}" for path in both.glob("op_impl/ai_core/tbe/kernel/*/*")}
    assert kernels == {"ascend910b/Older", "ascend910b/Stamp", "ascend950/Stamp"}


def test_a_package_for_one_soc(workspace, both):
    later, earlier = installed(workspace, "--soc=ascend950"), installed(workspace, "--ops=stamp")
    assert stamp(later, "int8") == "35 64 2 3510"
    assert "build it with --soc=ascend950" in stamp(earlier, "float32", "Ascend950PR_9589")
    assert [bool([*tree.glob("simulator/lib64/*950*")]) for tree in (both, later, earlier)] == [True, True, False]


def test_an_operator_that_fails_for_one_soc_is_left_out(tmp_path):
    shutil.copytree(OPERATORS, tmp_path / "math")
    cli.edit(tmp_path / "math/stamp/op_kernel/stamp_apt.cpp", "KERNEL 2", "KERNEL nothing")
    assert "error: stamp: for ascend950: " in cli.opsmath(tmp_path, BOTH, status=1).stderr
    assert not [*tmp_path.glob("build_out/*.run")]


@pytest.mark.parametrize(
    ("arguments", "settled"),
    [
        ([], ("ascend910b", (), "Ascend910B3")),
        (["--soc=Ascend950"], ("ascend950", (), "Ascend950PR_9589")),
        (["--chip=ascend950pr_9599"], ("ascend950", (), "Ascend950PR_9599")),
        ([BOTH, "--chip=Ascend950PR_9579"], ("ascend950", ("ascend910b",), "Ascend950PR_9579")),
        (["--soc=ascend950; ascend950"], ("ascend950", (), "Ascend950PR_9589")),
    ],
)
def test_the_soc_and_the_chip_follow_from_each_other(arguments, settled):
    options = parse_arguments([*arguments, "--backend=sim"])
    assert (options.soc, options.other_socs, options.chip) == settled


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--soc=ascend950", "--chip=Ascend910B2"], "the chip Ascend910B2 is an ascend910b, not an ascend950"),
        ([BOTH, "--verify"], "--verify takes one SoC at a time"),
        (["--soc=ascend950,ascend310p"], "unsupported SoC 'ascend310p'"),
        (["--soc=ascend950", "--atvoss=."], "does not hold atvoss/elewise/elewise_sch.h"),
    ],
)
def test_what_cannot_be_meant(tmp_path, arguments, cause):
    assert cause in cli.opsmath(tmp_path, *arguments, status=2).stderr


def test_an_operator_on_the_vendors_templates(tmp_path):
    """These stand in for them: a header, and a source that defines what it declares."""
    host = '#include "atvoss/elewise/elewise_sch.h"'
    folder = tiny_operator(tmp_path / "ops/math", "leaning", offset="Lent()", host=host)
    cli.edit(folder / "op_host/leaning_def.cpp", "ascend910b", "ascend950")
    cli.write_files(folder, {"examples/arch35/test_aclnn_leaning.cpp": CALLER.format(name="leaning", type="Leaning")})
    command = ["--run_example", "leaning", "eager", "--soc=ascend950", "--ops-dir=ops"]
    cause = cli.opsmath(tmp_path, *command, status=1).stderr.splitlines()[-1]
    assert "atvoss/elewise/elewise_sch.h is part of the vendor's atvoss templates" in cause

    library = {
        "pkg_inc/op_common/atvoss/elewise/elewise_sch.h": "int Lent();\n",
        "src/op_common/atvoss/elewise/lent.cpp": "int Lent() { return 10; }\n",
    }
    cli.write_files(tmp_path / "opbase", library)
    assert "13 12 11 10" in cli.opsmath(tmp_path, *command, "--atvoss=opbase").stdout
    (tmp_path / "ops/third_party").mkdir()
    shutil.move(tmp_path / "opbase", tmp_path / "ops/third_party/opbase")
    assert "13 12 11 10" in cli.opsmath(tmp_path, *command).stdout


def test_the_gate_checks_each_operator_on_the_socs_that_it_declares(workspace):
    """These two lack a README and much else, so only their builds are of interest."""
    table = cli.opsmath(workspace, "--check", "--all", BOTH, status=1).stdout
    rows = re.findall(r"(?m)^(\w+ \(\w+\)) +(?:\w+ +){3}(\w+)", table)
    assert rows == [("older (ascend910b)", "passed"), ("stamp (ascend910b)", "passed"), ("stamp (ascend950)", "passed")]
    later = cli.opsmath(workspace, "--check", "--all", "--soc=ascend950", status=1)
    assert "left out, as they are for ascend910b: older" in later.stdout
    assert later.stdout.count("older") + later.stderr.count("warning: older") == 1
    alone = cli.opsmath(workspace, "--check", "--ops=stamp", status=1).stdout
    assert f"it also declares ascend950, which {BOTH} would check" in alone
