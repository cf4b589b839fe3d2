"""What a C++ program hears on standard error: whose kernel ran, and what crashed."""

import signal
import subprocess

import pytest

from support.cli import opsmath
from support.tiny import CALLER, tiny_operator

# By the number of elements.
TILING_FAULTS = "count == 1 ? *static_cast<volatile int*>(nullptr) : count == 3 ? throw 5 : "
INFERSHAPE_FAULT = "if (context->GetInputShape(0)->GetDim(0) == 2) { abort(); }"


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    """Runs a program that is bound to the library of the vendor `first`, with these vendors' set_env.bash sourced."""
    folder = tmp_path_factory.mktemp("callers")
    for vendor, offset in (("first", 10), ("second", 20)):
        tiny_operator(
            folder / "math", "flip", f"{TILING_FAULTS}{offset}", "", INFERSHAPE_FAULT, {"op.yaml": "empty: false"}
        )
        opsmath(folder, f"--vendor_name={vendor}")
        (package,) = folder.glob(f"build_out/*{vendor}*.run")
        subprocess.run([package, "--quiet", f"--install-path={folder}"], check=True)
    first = folder / "vendors/first_math"
    (folder / "caller.cpp").write_text(CALLER.format(name="flip", type="Flip"))
    flags = [f"-I{first}/op_api/include", f"-I{first}/simulator/include", f"-L{first}/op_api/lib"]
    flags += [f"-L{first}/simulator/lib64", f"-Wl,--disable-new-dtags,-rpath,{first}/op_api/lib"]
    flags += [f"-Wl,-rpath-link,{first}/simulator/lib64", "-lcust_opapi", "-lascendcl", "-lnnopbase"]
    subprocess.run(["g++", "caller.cpp", "-o", "caller", *flags], cwd=folder, check=True)

    def run(*vendors, count=4):
        script = "".join(f". vendors/{vendor}_math/bin/set_env.bash; " for vendor in vendors)
        command = ["bash", "-c", f"{script}ulimit -c 0; exec ./caller {count}"]
        return subprocess.run(
            command, cwd=folder, env={"PATH": "/usr/bin:/bin"}, capture_output=True, text=True, check=False
        )

    return run


def test_as_in_cann_the_search_decides_and_the_caller_is_told_once(call):
    result = call("first", "second")
    assert result.stdout == "23 22 21 20"
    (line,) = result.stderr.splitlines()
    assert "Flip was called through" in line
    assert ".first_math" in line.partition("runs the kernel of")[0]
    assert ".second_math" in line.partition("runs the kernel of")[2]


def test_nothing_is_said_when_the_callers_own_kernel_runs(call):
    result = call("second", "first")
    assert (result.stdout, result.stderr) == ("13 12 11 10", "")


@pytest.mark.parametrize(
    ("count", "status", "words"),
    [
        (1, -signal.SIGSEGV, "the tiling of Flip crashed (Invalid memory access)"),
        (2, -signal.SIGABRT, "the infershape of Flip crashed (Aborted)"),
        (3, 1, "tiling failed: it threw"),
    ],
)
def test_a_crash_in_host_code_names_the_operator_and_the_function(call, count, status, words):
    result = call("first", count=count)
    assert (result.returncode, words in result.stderr) == (status, True), result.stderr
