"""Which entries compile_commands.json keeps, and whose file it is."""

import json
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from opsmath.base.workspace import Workspace
from opsmath.build.compile_commands import Entry, add_entries
from support.cli import copy_operator, opsmath, write_files

PUBLISHED, OWN = "build/compile_commands.json", "build/opsmath/clangd/compile_commands.json"


def entries(database):
    return {Path(each["file"]): each["arguments"] for each in json.loads(database.read_text())}


def add(workspace, name, *flags, directory=None):
    file = write_files(workspace, {name: ""}) / name
    add_entries(Workspace(workspace), [Entry(file, flags, directory or file.parent)])
    return file


def test_a_build_keeps_the_others_entries_and_drops_those_that_are_gone(tmp_path):
    kept, gone = add(tmp_path, "kept/a.cpp"), add(tmp_path, "gone/a.cpp")
    shutil.rmtree(gone.parent)
    folder = write_files(copy_operator("sleep", tmp_path / "elsewhere"), {"op_kernel/sleep.h": '#include "lost.h"'})
    before = sorted(folder.rglob("*"))
    opsmath(tmp_path, "--ops-dir=elsewhere", status=1)
    found = entries(tmp_path / PUBLISHED)
    assert {kept, *folder.rglob("*.cpp"), *folder.rglob("*.h")} <= found.keys()
    assert gone not in found
    assert sorted(folder.rglob("*")) == before

    written = (tmp_path / PUBLISHED).stat().st_mtime_ns
    opsmath(tmp_path, "--ops-dir=elsewhere", status=1)
    assert (tmp_path / PUBLISHED).stat().st_mtime_ns == written


@pytest.mark.parametrize("theirs", ['[{"file": "a.c", "directory": "/", "command": "cc a.c"}]', "[]", "[1]", "{", ""])
def test_anothers_database_is_neither_overwritten_nor_removed(tmp_path, theirs):
    add(tmp_path, "a.cpp")
    write_files(tmp_path, {PUBLISHED: theirs})
    assert add(tmp_path, "b.cpp") in entries(tmp_path / OWN)
    opsmath(tmp_path, "--make_clean")
    assert (tmp_path / PUBLISHED).read_text() == theirs
    assert not (tmp_path / OWN).exists()


def test_a_link_in_its_place_stays(tmp_path):
    (tmp_path / "build").mkdir()
    (tmp_path / PUBLISHED).symlink_to(tmp_path / OWN)
    add(tmp_path, "a.cpp")
    opsmath(tmp_path, "--make_clean")
    assert (tmp_path / PUBLISHED).is_symlink()


def test_parallel_writers_lose_nothing(tmp_path):
    with ProcessPoolExecutor(4) as pool:
        files = set(pool.map(add, [tmp_path] * 24, [f"{number}.cpp" for number in range(24)]))
    assert entries(tmp_path / PUBLISHED).keys() == files


def test_a_header_that_another_operator_borrows_keeps_its_owners_options(tmp_path):
    (borrower := tmp_path / "abs_grad").mkdir()
    header = add(tmp_path, "abs/abs.h", "-DBORROWED", directory=borrower)
    add(tmp_path, "abs/abs.h", "-DOWN")
    add(tmp_path, "abs/abs.h", "-DBORROWED", directory=borrower)
    assert "-DOWN" in entries(tmp_path / PUBLISHED)[header]


def test_only_options_that_bear_on_the_meaning_are_kept(tmp_path):
    file = add(tmp_path, "a.cpp", "-fno-ipa-icf", "-D", "A=a b", "--param=asan-stack=0", "-Ihere", "-Werror")
    arguments = entries(tmp_path / PUBLISHED)[file]
    assert arguments[arguments.index("-xc++") + 1 : arguments.index("-nostdinc++")] == ["-D", "A=a b", "-Ihere"]
