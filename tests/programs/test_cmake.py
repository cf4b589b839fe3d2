"""--env: projects and commands that were written for the toolkit."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support.cli import edit, opsmath, write_files
from support.programs import readme_program


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    exports = opsmath(tmp_path_factory.mktemp("env"), "--env").stdout

    def run(folder, script, status=0):
        command = ["sh", "-ec", f'eval "$0"; {script}', exports]
        result = subprocess.run(command, cwd=folder, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)  # noqa: PLW1510
        assert (result.returncode != 0) == bool(status), result.stdout + result.stderr
        return result

    return run


@pytest.fixture
def projects(tmp_path):
    return Path(shutil.copytree(Path(__file__).parent, tmp_path / "with space")) / "projects"


def test_the_language_builds_libraries_and_follows_headers(shell, projects):
    folder = projects / "language"
    shell(folder, "cmake -B build -G Ninja; cmake --build build")
    assert subprocess.check_output([folder / "build" / "demo"], env={}, text=True) == "y: 34 40\n"
    edit(folder / "factor.h", "10", "20")
    other_chip = opsmath(folder, "--env", "--chip=Ascend910B2").stdout
    assert shell(folder, f"{other_chip}cmake --build build >&2; build/demo").stdout == "y: 64 48\n"
    later = shell(folder, "cmake -B build -DCMAKE_ASC_ARCHITECTURES=dav-3510 >&2; cmake --build build >&2; build/demo")
    assert later.stdout == "y: 64 64\n"
    refused = shell(folder, "cmake -B build -DCMAKE_ASC_ARCHITECTURES=dav-2002; cmake --build build", status=1)
    assert "--npu-arch=dav-2002: the simulator models only the Atlas A2" in refused.stdout


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_ascendc_library_gives_launch_functions(shell, projects, generator):
    if generator != "Ninja" and not shutil.which("make"):
        pytest.skip("make is not installed")
    folder = projects / "library"
    shell(folder, f"cmake -B build -G '{generator}'; cmake --build build; cmake --install build --prefix out")
    result = shell(folder, "build/demo")
    assert result.stdout == "data: -9 -18 3\nworkspace: 3\nAscend910B1 0 507035\n"
    assert "race.cpp:8: error: [same-pipe-race]" in result.stderr
    assert "scale" not in result.stderr
    installed = {str(path.relative_to(folder / "out")) for path in (folder / "out").rglob("*.*")}
    headers = {"include/scaling/aclrtlaunch_scale.h", "include/racing/aclrtlaunch_race.h"}
    assert installed == {"lib/libscaling.so", "lib/libracing.a", *headers}


def test_a_library_may_hold_a_mixed_kernel(shell, tmp_path):
    project = """
        cmake_minimum_required(VERSION 3.16)
        project(mixed)
        include($ENV{ASCEND_HOME_PATH}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
        ascendc_library(kernels SHARED tell.cpp)
        add_executable(demo main.cpp)
        target_link_libraries(demo PRIVATE host_intf_pub kernels)"""
    kernel = """#include "kernel_operator.h"
        extern "C" __global__ __aicore__ void tell(int number)
        {
            KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
            if ASCEND_IS_AIC { AscendC::SetHF32Mode(false); }
            AscendC::printf("%d ", number + g_coreType);
        }"""
    main = """#include "acl/acl.h"
        #include "aclrtlaunch_tell.h"
        int main() { aclrtSetDevice(0); return aclrtlaunch_tell(1, nullptr, 10); }"""
    write_files(tmp_path, {"CMakeLists.txt": project, "tell.cpp": kernel, "main.cpp": main})
    assert shell(tmp_path, "cmake -B build -G Ninja >&2; cmake --build build >&2; build/demo").stdout == "11 12 12 "


def test_the_compiler_by_hand(shell, tmp_path):
    write_files(tmp_path, {"twice.asc": readme_program()})
    script = "bisheng -lib twice.asc -o libtwice.a --npu-arch dav-2201; bisheng -L. -ltwice -o demo libtwice.a; ./demo"
    assert shell(tmp_path, script).stdout == "2046\n"
    assert "is also a source" in shell(tmp_path, "bisheng twice.asc -o twice.asc", status=1).stderr
    assert (tmp_path / "twice.asc").read_text() == readme_program()


def test_our_own_commands_do_not_take_the_folder_for_a_toolkit(shell, tmp_path):
    home = shell(tmp_path, 'printf %s "$ASCEND_HOME_PATH"').stdout
    result = opsmath(tmp_path, "--run", "absent.asc", env={"ASCEND_HOME_PATH": home}, status=2)
    assert result.stdout.startswith("Back end: sim")
