"""A rebuild redoes what a change requires, no less and no more. The tests take turns on one copy of Sleep."""

import json
import os
import re
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from opsmath.base.staleness import remembered
from opsmath.base.tools import find_compiler
from opsmath.build.cmake import configure, run_ninja
from opsmath.operator.record import read_operators
from support.cli import build, copy_operator, edit, opsmath, write_files

KERNEL = "op_impl/ai_core/tbe/kernel/ascend910b/Sleep/all.so"
HOST = "op_impl/ai_core/tbe/op_tiling/lib/linux/*/libcust_opmaster_rt2.0.so"


def marker(text):
    return f'\n__attribute__((used)) static const char kMarker[] = "{text}";\n'


def states(folder, pattern="*"):
    return {path: path.stat().st_mtime_ns for path in folder.rglob(pattern)}


class Workspace:
    def __init__(self, folder):
        self.folder = folder
        self.sleep = copy_operator("sleep", folder / "math")
        self.rebuild()

    def rebuild(self, *names, **options):
        """The names of the sources that were compiled."""
        before = states(self.folder, "?*.o")
        self.tree = build(*names or ["sleep"], workspace=self.folder, **options).tree
        objects = [path for path, now in states(self.folder, "?*.o").items() if before.get(path) != now]
        objects = [path for path in objects if path.stem != "isolated"]
        return {
            re.search(r" a (.*\.cpp)", subprocess.check_output(["nm", "-a", path], text=True))[1] for path in objects
        }

    def holds(self, library, text):
        return text.encode() in next(self.tree.glob(library)).read_bytes()


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("rebuilds") / "算子 $it's (a) [1] & b=c,d 5%20%e")


def test_the_same_sources_give_the_same_package_from_any_path(workspace, tmp_path):
    copy_operator("sleep", tmp_path / "a" / "b")
    sources = states(tmp_path / "a")
    opsmath(workspace.folder, "--ops=sleep")
    # Two at once, in a folder that has never been built in.
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: opsmath(tmp_path, "--ops-dir=a"), range(2)))
    (first,), (second,) = (workspace.folder / "build_out").iterdir(), (tmp_path / "build_out").iterdir()
    assert first.name == f"cann-ops-math-custom_linux-{os.uname().machine}-sim.run"
    assert first.read_bytes() == second.read_bytes()
    assert states(tmp_path / "a") == sources


def test_no_change_writes_nothing(workspace):
    opsmath(workspace.folder, "--ops=sleep")
    outputs = ("?*.o", "*.so", "*.run", "*.memo", "build.ninja")
    before = [states(workspace.folder, pattern) for pattern in outputs]
    write_files(workspace.sleep, {"NOTES.md": "no source"})
    said = opsmath(workspace.folder, "--ops=sleep").stderr.splitlines()
    assert [line for line in said if not line.startswith("Waiting for")] == []  # other tests share the simulator
    assert [states(workspace.folder, pattern) for pattern in outputs] == before


def test_a_kernel_edit_compiles_the_kernel_alone(workspace):
    header = workspace.sleep / "op_kernel" / "sleep.h"
    header.write_text(header.read_text() + marker("edited kernel"))
    assert workspace.rebuild() == {"main.cpp"}
    assert workspace.holds(KERNEL, "edited kernel")


def test_sources_that_come_and_go(workspace):
    write_files(workspace.sleep, {"op_host/sleep_tiling_extra.cpp": marker("added source")})
    assert workspace.rebuild() == {"sleep_tiling_extra.cpp"}
    assert workspace.holds(HOST, "added source")
    (workspace.sleep / "op_host" / "sleep_tiling_extra.cpp").unlink()
    assert workspace.rebuild() == set()
    assert not workspace.holds(HOST, "added source")


def test_a_header_restored_with_an_old_date_and_a_new_one_that_hides_it(workspace):
    outside = write_files(workspace.folder, {"shared.h": marker("first outside")}) / "shared.h"
    write_files(workspace.sleep, {"op_host/sleep_tiling_extra.cpp": '#include "shared.h"\n'})
    workspace.rebuild()
    outside.write_text(marker("older outside"))
    os.utime(outside, (1e9, 1e9))
    workspace.rebuild()
    assert workspace.holds(HOST, "older outside")
    write_files(workspace.sleep, {"op_host/shared.h": marker("nearer")})
    workspace.rebuild()
    assert workspace.holds(HOST, "nearer")


def test_op_yaml_reaches_the_kernel_and_the_record(workspace):
    write_files(workspace.sleep, {"op.yaml": "auto_sync: false\n"})
    assert "main.cpp" in workspace.rebuild()
    assert not read_operators(workspace.tree)[0].contract.auto_sync


def test_the_repositorys_list_turns_auto_sync_off_and_on_again(workspace):
    (workspace.sleep / "op.yaml").unlink(missing_ok=True)
    workspace.rebuild()
    for stated in (False, True):
        entry = {"name": "Sleep", "compute_units": ["ascend910b"], "auto_sync": stated}
        write_files(workspace.folder, {"scripts/kernel/binary_config/ascendc_config.json": json.dumps([entry])})
        assert "main.cpp" in workspace.rebuild()
        assert read_operators(workspace.tree)[0].contract.auto_sync == stated


def test_other_operators_and_other_folders_leave_compiled_work_alone(workspace):
    other = copy_operator("sleep", workspace.folder / "elsewhere")
    edit(other / "op_kernel" / "sleep.cpp", "template <", marker("the other sleep") + "template <")
    assert workspace.rebuild(ops_dir=other)
    assert workspace.holds(KERNEL, "the other sleep")
    assert workspace.rebuild(vendor_name="second") == set()
    assert not workspace.holds(KERNEL, "the other sleep")

    for source in other.glob("op_*/*.*"):
        source.with_name(source.name.replace("sleep", "nap")).write_text(
            source.read_text().replace("sleep", "nap").replace("Sleep", "Nap")
        )
        source.unlink()
    other.rename(workspace.folder / "math" / "nap")
    assert not any("sleep" in name for name in workspace.rebuild("nap", "sleep"))
    assert [operator.name for operator in read_operators(workspace.tree)] == ["nap", "sleep"]
    assert workspace.rebuild("nap") == set()
    assert not list(workspace.tree.rglob("*[sS]leep*"))


def test_another_compiler_at_the_same_path_recompiles(tmp_path, monkeypatch):
    project = "cmake_minimum_required(VERSION 3.25)\nproject(p CXX)\nadd_library(p OBJECT a.cpp)\n"
    write_files(tmp_path, {"CMakeLists.txt": project, "a.cpp": "const char* text = RELEASE;\n"})
    compiler, real = tmp_path / "g++", shutil.which("g++")
    monkeypatch.setenv("CXX", str(compiler))
    monkeypatch.setenv("CMAKE_CXX_COMPILER_LAUNCHER", "")
    try:
        for release in ("first release", "second release"):
            compiler.write_text(f'#!/bin/sh\nexec {real} \'-DRELEASE="{release}"\' "$@"\n')
            compiler.chmod(0o755)
            find_compiler.cache_clear()
            assert configure(tmp_path, tmp_path / "b", {}).succeeded
            assert run_ninja(tmp_path / "b", 1, False, lambda *_: None).succeeded
            assert release.encode() in next(tmp_path.rglob("a.cpp.o")).read_bytes()
    finally:
        find_compiler.cache_clear()


def test_a_file_that_is_saved_while_it_is_compiled_is_compiled_again(tmp_path):
    source = write_files(tmp_path, {"source": "first"}) / "source"

    def work():
        text = source.read_text()
        time.sleep(0.02)  # file times are coarser than the clock
        source.write_text("second")
        return text, [source]

    assert [remembered(tmp_path / "work" / "memo", None, work) for _ in range(2)] == ["first", "second"]
