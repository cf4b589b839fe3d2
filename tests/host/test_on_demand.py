"""One example or one case compiles only the variants that it launches."""

import json
import os
import subprocess
import sys

import pytest
from benchmarks.many_variants import write_operator

from opsmath.base.paths import ROOT
from support import cli
from support.kernels import write_kernel

COMPILING = "Compiling the kernel"
PICKY = """
#if ORIG_DTYPE_X == DT_INT16
#include "rare.h"
#endif
ENTRY {
    static_assert(sizeof(DTYPE_X) != 1, "not for int8");
    if constexpr (TILING_KEY_IS(1)) Put(y, 1);
    if constexpr (TILING_KEY_IS(2)) Put(y, 20 + sizeof(DTYPE_X) + RARE);
}"""


@pytest.fixture
def kernel(workspace):
    kernel = write_kernel(workspace, "#define RARE 0" + PICKY)
    kernel.with_name("rare.h").write_text("#undef RARE\n#define RARE 100\n")
    return kernel


def profile(workspace, dtype, key, status=0):
    return cli.opsmath(
        workspace, "--profile", "--ops=chosen", f"--dtype={dtype}", "--shape=1", f"--attr=key={key}", status=status
    )


def call_last_build(workspace, dtype, key):
    """The kernel's value, or the last line of the error."""
    script = f"from support.kernels import caller; print(caller(None)({key}, '{dtype}'))"
    environment = os.environ | {"PYTHONPATH": f"{ROOT / 'scripts'}:{ROOT / 'tests'}"}
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=workspace, env=environment, capture_output=True, text=True, check=False
    )
    return (run.stdout or run.stderr).splitlines()[-1]


def test_an_example_compiles_its_variant_once_and_reports_a_mistake_in_it_as_a_package_does(tmp_path):
    def run(status=0):
        return cli.opsmath(tmp_path, "--run_example", "many", "eager", status=status)

    write_operator(tmp_path / "math/many", rows=7, keys=200)
    assert [line for line in run().stderr.splitlines() if COMPILING in line] == [
        "Compiling the kernel of many for dtype row 0 and tiling key 199"
    ]
    assert "Compiling" not in run().stderr

    cli.edit(tmp_path / "math/many/op_kernel/many.cpp", "+ kKey", "+ kKey + AscendC::Qwxzyq(a)")
    late, early = run(status=1).stderr, cli.opsmath(tmp_path, "--ops=many", status=1).stderr
    error = "error: many: many.cpp:18: the simulator has no AscendC::Qwxzyq\n"
    assert late.count(error) == early.count(error) == 1
    assert "kKey + AscendC::Qwxzyq(a));" in late  # the compiler's own message


def test_nothing_stale_runs(workspace, kernel):
    profile(workspace, "float32", 2)
    assert call_last_build(workspace, "int16", 2) == "122"
    assert "only the keys [1, 2]" in call_last_build(workspace, "int16", 3)

    cli.edit(kernel.with_name("rare.h"), "100", "300")  # which only that row includes
    assert "the sources of chosen have changed since this build" in call_last_build(workspace, "int16", 1)
    profile(workspace, "float32", 2)
    assert call_last_build(workspace, "int16", 2) == "322"


def test_a_case_and_a_profile_report_a_variant_that_does_not_compile(workspace, kernel):
    case = json.dumps({"dtypes": ["int8", "int64"], "shapes": {"x": [1], "y": [1]}, "attributes": {"key": 1}})
    verified = cli.opsmath(workspace, "--verify", "--ops=chosen", f"--case={case}", status=1)
    assert "chosen    not built  chosen.cpp:9: not for int8" in verified.stdout
    for result in (verified, profile(workspace, "int8", 1, status=1)):
        assert "error: chosen: chosen.cpp:9: not for int8" in result.stderr


def test_compiling_does_not_count_towards_the_time_limit_of_a_case(workspace, kernel, tmp_path):
    slow = tmp_path / "as"
    slow.write_text('#!/bin/sh\ncase $PWD in */on_demand/*) sleep 2.5 ;; esac\nPATH=${PATH#*:} exec as "$@"\n')
    slow.chmod(0o755)
    case = json.dumps({"dtypes": ["float32", "int64"], "shapes": {"x": [1], "y": [1]}, "attributes": {"key": 1}})
    arguments = ["--verify", "--ops=chosen", f"--case={case}", "--timeout=2"]
    result = cli.opsmath(workspace, *arguments, env={"PATH": f"{tmp_path}:{os.environ['PATH']}"}, status=None)
    assert result.returncode == 0, result.stdout
