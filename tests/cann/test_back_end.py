"""The cann back end against the double of the toolkit: its calls, and what becomes of the tree that comes back."""

import json
import os
import platform
import shutil
import subprocess
import sys

import pytest

from opsmath.base.paths import ROOT
from opsmath.operator.record import read_operators
from support.cli import build, copy_operator, edit, write_files
from support.namesakes import ANSWERS, write_namesakes
from support.tiny import tiny_operator

PACKAGE = f"build_out/cann-ops-math-custom_linux-{platform.machine()}.run"
TBE = "op_impl/ai_core/tbe"


@pytest.fixture(scope="module")
def device(tmp_path_factory, toolkit):
    """Runs the command with a double whose results work, in a folder whose name the toolkit could not bear."""
    folder = tmp_path_factory.mktemp("device") / "my 算子"
    folder.mkdir()
    tree = str(build("floor", "sleep").tree)

    def run(*arguments):
        return toolkit.run(folder, *arguments, DOUBLE_DEVICE=tree)

    toolkit.take_calls()
    assert run("--ops=floor,sleep").stdout.startswith("Back end: cann (ascend910b)\n")
    run.folder, run.calls = folder, toolkit.take_calls()
    return run


def test_the_calls_and_their_order(device):
    floor, sleep = "staged/Floor", "staged/Sleep"
    calls = [" ".join(word for word in call if not word.startswith("-I")) for call in device.calls]
    assert calls == [
        "find_package ascend910b Unix Makefiles",
        "package custom_math TYPE RUN CONFIG INSTALL_PATH installed",
        f"code_gen SRC {floor}/op_host/floor_def.cpp {sleep}/op_host/sleep_def.cpp PACKAGE custom_math"
        " OUT_DIR build/autogen COMPILE_OPTIONS -std=c++17 OPTIONS OPS_PROJECT_NAME aclnnInner",
        f"library cust_opapi ACLNN {floor}/generated/aclnn_floor.cpp {floor}/generated/aclnn_floor_shapes.cpp"
        f" {sleep}/generated/aclnn_sleep.cpp build/autogen/aclnnInner_sleep.cpp",
        f"library cust_optiling TILING {floor}/op_host/floor_tiling.cpp {sleep}/op_host/sleep_tiling.cpp",
        f"library cust_op_proto GRAPH {floor}/op_host/floor_infershape.cpp {sleep}/op_host/sleep_infershape.cpp"
        " build/autogen/op_proto.cc",
        "package_add custom_math LIBRARY cust_opapi cust_optiling cust_op_proto",
        "kernel_sources kernels OP_TYPE Floor KERNEL_DIR Floor/op_kernel KERNEL_FILE floor.cpp",
        "kernel_sources kernels OP_TYPE Sleep KERNEL_DIR Sleep/op_kernel KERNEL_FILE sleep.cpp",
        "kernel_library kernels SRC_BASE staged TILING_LIBRARY cust_optiling",
        "package_add custom_math LIBRARY kernels",
    ]


def test_a_cube_operator_is_handed_over_as_any_other(toolkit, tmp_path):
    toolkit.take_calls()
    toolkit.run(tmp_path, "--ops=mat_mul")
    assert any("mat_mul.cpp" in call for call in toolkit.take_calls() if call[0] == "kernel_sources")


def test_the_tree_goes_behind_our_installer(device, tmp_path):
    subprocess.run(["bash", device.folder / PACKAGE, f"--install-path={tmp_path}", "--quiet"], check=True)
    tree = tmp_path / "vendors/custom_math"
    assert [operator.type for operator in read_operators(tree)] == ["Floor", "Sleep"]
    assert sorted(path.name for path in tree.glob("op_api/include/*.h")) == ["aclnn_floor.h", "aclnn_sleep.h"]
    assert "REG_OP(Floor)" in (tree / "op_proto/inc/floor_proto.h").read_text()
    assert "class Loop" in (tree / TBE / "kernel/ascend910b/Floor/Floor.o").read_text(), "common/ did not reach it"
    link = tree / TBE / "op_tiling/liboptiling.so"
    assert link.is_symlink()
    assert link.resolve().is_file()
    assert not (tree / "simulator").exists()
    assert "ASCEND_HOME_PATH" not in (tree / "bin/set_env.bash").read_text()


def test_python_calls_what_was_built(device, toolkit):
    toolkit.take_calls()
    result = device("--verify", "--ops=floor,sleep", "-k", "sleep or inplace or null or passthrough")
    assert "2 passed" in result.stdout
    assert "sleep has no tensors to compare: only statuses were checked" in result.stdout
    assert device("--profile", "--ops=floor,sleep", "--shape=64").stdout.count("on the device") == 2
    assert toolkit.take_calls() == [], "nothing changed, so nothing is compiled"


def test_an_example_runs_through_the_toolkits_inner_wrapper(device):
    assert "execute samples success" in device("--run_example", "sleep", "eager").stdout


def test_edits_reach_the_toolkit_and_a_failure_leaves_no_package(tmp_path, toolkit):
    folder = copy_operator("sleep", tmp_path / "math")
    header = folder / "op_kernel/sleep.h"

    def run(status=0):
        toolkit.take_calls()
        return toolkit.run(tmp_path, "--backend=cann", "--soc=ascend910_93", status=status)

    def kernel():
        return (tmp_path / "build/opsmath/last" / TBE / "kernel/ascend910_93/Sleep/Sleep.o").read_text()

    run()
    assert toolkit.take_calls()[0] == ["find_package", "ascend910_93", "Unix Makefiles"]
    assert "Renamed" not in kernel()

    before = header.stat()
    edit(header, "namespace NsSleep {", "namespace NsSleep { struct Renamed;")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    (folder / "op.yaml").write_text("auto_sync: false\n")
    run()
    assert "Renamed" in kernel()
    assert ["kernel_options", "kernels", "Sleep", "OPTIONS", "--cce-auto-sync=off"] in toolkit.take_calls()
    assert not json.loads((tmp_path / "build/opsmath/last/opsmath/sleep.json").read_text())["settings"]["auto_sync"]

    edit(header, "#pragma once", "#error refused by the kernel compiler")
    last_line = run(status=1).stderr.splitlines()[-1]
    assert last_line.startswith("error: sleep: the toolkit's build failed: ")
    assert "refused by the kernel compiler" in last_line
    assert list(tmp_path.glob("build/opsmath/cann/*/failed/staged/Sleep/op_kernel/sleep.h"))
    assert not (tmp_path / PACKAGE).exists()


def test_operators_that_share_names_each_keep_their_own_code(tmp_path, toolkit):
    write_namesakes(tmp_path)
    for name, digit in (("one", 1), ("two", 2)):
        write_files(tmp_path / "math" / name, {"op_api/plain.cpp": f"int Plain() {{ return {digit}; }}"})
    cmake = "add_all_modules_sources(OPTYPE user ACLNNTYPE aclnn DEPENDENCIES two)\n"
    user = 'int Plain(); extern "C" __attribute__((visibility("default"))) int aclnnUses() { return Plain(); }'
    tiny_operator(tmp_path / "math", "user", files={"CMakeLists.txt": cmake, "op_api/user.cpp": user})
    toolkit.run(tmp_path, DOUBLE_DEVICE=str(build("floor", "sleep").tree))
    script = "import ctypes, sys; ours = ctypes.CDLL(sys.argv[1]); "
    script += "print(ours.aclnnOneAnswer(), ours.aclnnTwoAnswer(), ours.aclnnUses())"
    command = [sys.executable, "-c", script, tmp_path / "build/opsmath/last/op_api/lib/libcust_opapi.so"]
    printed = subprocess.check_output(command, env=os.environ | toolkit.environment, text=True)
    assert list(map(int, printed.split())) == [*ANSWERS.values(), 2]


def test_a_program_is_handed_to_the_toolkits_compiler(toolkit, tmp_path):
    compiler = '#!/bin/sh\nfor last; do :; done\nprintf "#!/bin/sh\\necho %s \\$*" "$*" >"$last"; chmod +x "$last"\n'
    write_files(toolkit.home, {"bin/bisheng": compiler}).joinpath("bin/bisheng").chmod(0o755)
    write_files(tmp_path, {"add.asc": "", "more.cpp": "", "plain.c": ""})
    words = toolkit.run(tmp_path, "--run", "add.asc", "more.cpp", "plain.c", "-DN=1", "--", "mine").stdout
    assert f"--npu-arch=dav-2201 -DN=1 {tmp_path}/plain.c -x asc {tmp_path}/add.asc -x asc {tmp_path}/more.cpp" in words
    assert "/add mine" in words
    assert "msprof" in toolkit.run(tmp_path, "--profile", "add.asc", status=2).stderr


def test_one_package_for_two_socs(toolkit, tmp_path):
    shutil.copytree(ROOT / "tests/socs/operators", tmp_path / "math")
    both = "--soc=ascend910b,ascend950"
    assert "each SoC has tiling of its own" in toolkit.run(tmp_path, both, status=1).stderr

    host = tmp_path / "math/stamp/op_host"
    shutil.rmtree(host / "arch22")
    shutil.rmtree(host / "arch35")
    (host / "stamp_tiling.cpp").write_text('#define STAMP_TILING 0\n#include "tile.h"\n')
    toolkit.take_calls()
    toolkit.run(tmp_path, both)
    assert [" ".join(call[6:]) for call in toolkit.take_calls() if call[0] == "kernel_sources"] == [
        "COMPUTE_UNIT ascend910b KERNEL_FILE stamp.cpp",
        "COMPUTE_UNIT ascend950 KERNEL_FILE stamp_apt.cpp",
    ]
