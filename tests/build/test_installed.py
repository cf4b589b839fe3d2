"""Floor and Sleep from their installed package, with nothing of the checkout in reach."""

import json
import shutil
import subprocess
import sys

import pytest

from opsmath.base.paths import ROOT
from opsmath.package.run_file import write_package
from support.cli import build

CALLS_BY_CTYPES = """
from ctypes import *
import time
acl, base, ours = CDLL("libascendcl.so"), CDLL("libnnopbase.so"), CDLL("libcust_opapi.so")
base.aclCreateTensor.restype = c_void_p
stream, memory = c_void_p(), c_void_p()
assert acl.aclInit(None) == acl.aclrtSetDevice(0) == acl.aclrtCreateStream(byref(stream)) == 0

def call(name, *arguments):
    size, executor, workspace = c_uint64(), c_void_p(), c_void_p()
    assert getattr(ours, name + "GetWorkspaceSize")(*arguments, byref(size), byref(executor)) == 0
    assert size.value == 0 or acl.aclrtMalloc(byref(workspace), size, 0) == 0
    assert getattr(ours, name)(workspace, size, executor, stream) == 0
    assert acl.aclrtSynchronizeStream(stream) == 0

values, size, shape = (c_float * 3)(-1.5, 0.25, 7.0), c_size_t(12), (c_int64 * 1)(3)
assert acl.aclrtMalloc(byref(memory), size, 0) == acl.aclrtMemcpy(memory, size, values, size, 1) == 0
tensor = base.aclCreateTensor(shape, c_uint64(1), 0, (c_int64 * 1)(1), c_int64(0), 2, shape, c_uint64(1), memory)
call("aclnnInplaceFloor", c_void_p(tensor))
assert acl.aclrtMemcpy(values, size, memory, size, 2) == 0
start = time.perf_counter()
call("aclnnSleep", c_int64(33_000_000))
print(list(values), time.perf_counter() - start >= 0.02)
"""


@pytest.fixture(scope="module")
def vendor(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    write_package(build("floor", "sleep"), folder / "package.run")
    subprocess.run([folder / "package.run", "--quiet", f"--install-path={folder / '安装 here'}"], check=True)
    return folder / "安装 here" / "vendors" / "custom_math"


def shell(vendor, script, *arguments):
    """With no environment but what set_env.bash gives."""
    command = ["bash", "-ec", f'source "$0/bin/set_env.bash"; {script}', vendor, *arguments]
    result = subprocess.run(
        command,
        env={"PATH": "/usr/local/bin:/usr/bin:/bin"},
        cwd=vendor.parent,
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_nothing_points_back_at_the_checkout(vendor):
    for path in vendor.rglob("*"):
        assert path.resolve().is_relative_to(vendor.parent)
        assert path.is_dir() or str(ROOT).encode() + b"/" not in path.read_bytes(), path


@pytest.mark.parametrize("name", ["floor", "sleep"])
def test_the_example_compiles_and_runs(vendor, name, tmp_path):
    source = shutil.copy(ROOT / "math" / name / "examples" / f"test_aclnn_{name}.cpp", tmp_path)
    flags = '-I"$0/op_api/include" -I"$ASCEND_HOME_PATH/include" -lascendcl -lnnopbase -lcust_opapi'
    journal = shell(
        vendor,
        f'g++ "$1" -o "$2" {flags}; OPSMATH_SIM_JOURNAL="$2.log" "$2" >&2; cat "$2.log"',
        source,
        tmp_path / name,
    )
    launches = [json.loads(line) for line in journal.splitlines()]
    assert {(launch["operator"], launch["origin"]) for launch in launches} == {(name.title(), str(vendor.resolve()))}


def test_both_operators_through_ctypes_by_library_name(vendor):
    assert shell(vendor, '"$1" -I -c "$2"', sys.executable, CALLS_BY_CTYPES) == "[-2.0, 0.0, 7.0] True\n"


def test_the_operator_info_has_canns_form(vendor):
    info = json.loads((vendor / "op_impl/ai_core/tbe/config/ascend910b/aic-ascend910b-ops-info.json").read_text())
    assert sorted(info["Floor"]["input0"]["dtype"].split(",")) == ["bfloat16", "float", "float16"]
    assert info["Floor"]["opFile"] == {"value": "floor"}
    assert info["Sleep"]["attr_cycles"] == {"type": "int", "value": "all", "paramType": "required"}
