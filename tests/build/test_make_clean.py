"""Builds and --make_clean remove only what builds wrote."""

import os

import pytest

from support.cli import copy_operator, opsmath, write_files

THEIRS = ["notes.txt", "release.run", "check/mine.md", "profile/sleep/remarks.txt"]


def files_in(folder):
    return sorted(
        os.path.relpath(os.path.join(top, name), folder) for top, _, names in os.walk(folder) for name in names
    )


def test_only_what_builds_wrote_is_removed_also_through_links(tmp_path):
    workspace, disk = tmp_path / "work", write_files(tmp_path / "disk", dict.fromkeys(THEIRS, "theirs"))
    write_files(workspace, {"build/mine.o": "", "build/opsmath/mine.log": "", "build/opsmath/cann/mine/a.txt": ""})
    (workspace / "build_out").symlink_to(disk)
    opsmath(workspace, "--ops=sleep")
    opsmath(workspace, "--ops=sleep", "--profile")
    (disk / "profile/sleep/trace.json").write_text("annotated")
    output = opsmath(workspace, "--make_clean").stdout
    assert files_in(disk) == sorted([*THEIRS, "profile/sleep/trace.json"])
    assert files_in(workspace / "build") == ["mine.o", "opsmath/cann/mine/a.txt", "opsmath/mine.log"]
    assert sorted(os.listdir(workspace / "build/opsmath")) == ["cann", "mine.log"]
    assert "Kept, since no build is known to have written them" in output


def test_with_nothing_else_there_the_folders_go(tmp_path):
    opsmath(tmp_path, "--ops=sleep")
    opsmath(tmp_path, "--make_clean")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["build/opsmath/sim/mine.txt", "build/opsmath/last"])
def test_a_build_takes_over_nothing_of_the_users(tmp_path, name):
    write_files(tmp_path, {name: "mine"})
    assert "move it elsewhere" in opsmath(tmp_path, "--ops=sleep", status=2).stderr
    opsmath(tmp_path, "--make_clean")
    assert (tmp_path / name).read_text() == "mine"


def test_anothers_package_of_the_same_name_is_kept(tmp_path):
    broken = write_files(copy_operator("sleep", tmp_path / "math"), {"op_host/sleep_tiling_2.cpp": "#error broken"})
    name = f"build_out/cann-ops-math-custom_linux-{os.uname().machine}-sim.run"
    opsmath(write_files(tmp_path, {name: "theirs"}), status=1)
    assert (tmp_path / name).read_text() == "theirs"
    (broken / "op_host/sleep_tiling_2.cpp").unlink()
    assert f"is kept as {tmp_path / name}.kept-1" in opsmath(tmp_path).stderr
    assert (tmp_path / f"{name}.kept-1").read_text() == "theirs"
