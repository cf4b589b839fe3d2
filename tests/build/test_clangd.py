"""After a build, the real clangd checks and completes an operator's files, with no configuration."""

import shutil

import pytest

from opsmath.base.paths import ROOT
from support.clangd import Clangd
from support.cli import build, edit, opsmath, write_files

pytestmark = pytest.mark.skipif(not shutil.which("clangd"), reason="needs clangd")

DIALECTS = ROOT / "tests/build/operators"
# It includes nothing, and relies on the source that includes it.
FRAGMENT = "#pragma once\n__aicore__ inline float Scale(const MyScaleTilingData& tiling) { return tiling.scale; }\n"
PROGRAM = """#include <cstdio>
#include <vector>
#include "kernel_operator.h"
template <int times>
__global__ __aicore__ void hello(int number) { printf("%ld", times * number * AscendC::GetBlockIdx()); }
int main() { hello<2><<<8, nullptr, nullptr>>>(std::vector<int>{1}[0]); }
"""


@pytest.fixture
def clangd():
    client = Clangd()
    with client.process:
        yield client
        client.process.terminate()


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    """Its last build has failed, as it often has when its author needs the editor. The fault is mended since."""
    workspace = tmp_path_factory.mktemp("clangd") / "算子 here"
    workspace.mkdir()
    opsmath(workspace, "--genop=math/my_scale", "--template=plain")
    folder = write_files(workspace / "math/my_scale", {"op_kernel/fragment.h": FRAGMENT})
    edit(folder / "op_kernel/my_scale.cpp", '#include "my_scale.h"', '#include "my_scale.h"\n#include "fragment.h"')
    opsmath(workspace, "--run_example", "my_scale", "eager")
    write_files(folder, {"op_host/my_scale_tiling_2.cpp": "#error unfinished"})
    opsmath(workspace, "--pkg", status=1)
    write_files(folder, {"op_host/my_scale_tiling_2.cpp": '#include "log/log.h"'})
    return folder


def test_a_generated_operator_has_no_error(generated, clangd):
    files = [path for path in generated.rglob("*") if path.suffix in (".h", ".cpp")]
    assert {path.parent.name for path in files} == {"op_kernel", "op_host", "examples"}
    assert {path.name: errors for path in files if (errors := clangd.errors(path))} == {}


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("op_kernel/my_scale.cpp", "op.Process()", "op.Planted()"),
        ("op_kernel/my_scale.h", "tiling.scale", "tiling.Planted"),
        ("op_host/my_scale_tiling.cpp", "SetBlockDim", "Planted"),
        ("examples/test_aclnn_my_scale.cpp", "aclnnMyScaleGetWorkspaceSize(", "Planted("),
    ],
)
def test_a_planted_error_is_reported_on_its_line(generated, clangd, name, right, wrong):
    text = (generated / name).read_text().replace(right, wrong, 1)
    ((line, message),) = clangd.errors(generated / name, text)
    assert "'Planted'" in message
    assert wrong in text.split("\n")[line - 1]


def test_the_api_and_a_tensors_members_are_completed(generated, clangd):
    header, before = generated / "op_kernel/my_scale.h", "\n        AscendC::Muls("
    assert not clangd.not_offered({"DataCopyPad", "Muls", "LocalTensor"}, header, "AscendC::", before)
    assert not clangd.not_offered({"GetValue", "ReinterpretCast"}, header, "y.", before)


def test_the_other_dialects_and_a_schedule_have_no_error(clangd):
    build("CbrtCustom", "typed", ops_dir=DIALECTS)
    files = [
        DIALECTS / "CbrtCustom/op_host/cbrt_custom.cpp",  # it registers, and so does its header
        DIALECTS / "CbrtCustom/op_kernel/cbrt_custom.cpp",  # with the host's struct, a name of libm's and a launch
        DIALECTS / "math/typed/op_kernel/arch22/entry.cpp",
        DIALECTS / "math/typed/op_host/op_api/aclnn_typed.cpp",
        # clangd is silent about forced includes. Here the simulator's headers are ordinary ones.
        *(ROOT / "common/inc" / name for name in ("elementwise/loop.h", "elementwise/tiling.h")),
    ]
    assert {path.name: errors for path in files if (errors := clangd.errors(path))} == {}


def test_a_launchs_arguments_are_checked(tmp_path, clangd):
    source = write_files(tmp_path, {"hello.asc": PROGRAM}) / "hello.asc"
    opsmath(tmp_path, "--run", source, status=None)
    assert clangd.errors(source) == []
    assert [line for line, _ in clangd.errors(source, PROGRAM.replace("{1}[0]", "{1}"))] == [6]
