"""Which operators --check picks, among some that cannot be built."""

import shutil

import pytest

from opsmath.base.errors import UsageError
from opsmath.build.request import build_request
from opsmath.cli.main import main, parse_arguments
from opsmath.gate.selection import Scope, select
from support.cli import write_files
from support.git import commit, git, start_repository

ALL = ["abs", "neg", "sign"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    folder = tmp_path / "工作 区"
    sources = {f"math/{name}/op_kernel/{name}.cpp": f"// {name}\n" * 9 for name in ALL}
    sources["math/sign/op_kernel/sign.h"] = '#include "../../neg/op_kernel/neg.h"\n'
    monkeypatch.chdir(
        write_files(folder, sources | {"docs/page.md": "", "math/abs/说明 a.md": "", "common/inc/a.h": ""})
    )
    return folder


@pytest.fixture
def branch(files):
    start_repository(files)
    git(files, "switch", "--create", "work")
    return files


def selection(*arguments):
    options = parse_arguments(["--check", *arguments])
    scope = Scope(options.ops, options.changed_files, options.all_operators, options.base)
    return select(scope, build_request(options))


def names(*arguments):
    return [folder.name for folder in selection(*arguments).folders]


@pytest.mark.parametrize("state", ["unstaged", "staged", "committed"])
@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("math/abs/op_kernel/abs.cpp", ["abs"]),
        ("math/abs/说明 a.md", ["abs"]),
        ("math/neg/op_kernel/neg.h", ["neg", "sign"]),
        ("math/new/op_kernel/new.cpp", ["new"]),
        ("experimental/math/new/op_host/new_def.cpp", ["new"]),
        ("common/inc/a.h", ALL),
        ("sim/core/a.cpp", ALL),
        ("scripts/opsmath/templates/a.j2", ALL),
        ("math/shared/unit.h", ALL),
        ("math/.clang-format", ALL),
        ("docs/page.md", []),
        ("tests/operators/fixture/op_kernel/fixture.cpp", []),
        ("build/opsmath/check/base/math/abs/op_kernel/abs.cpp", []),
    ],
)
def test_a_change_selects_what_it_affects(branch, path, expected, state):
    write_files(branch, {path: "changed"})
    if state != "unstaged":
        git(branch, "add", "--all")
    if state == "committed":
        commit(branch)
    assert names() == expected


def test_all_includes_a_changed_operator_of_another_class(branch):
    write_files(branch, {"experimental/math/toy/op_host/toy_def.cpp": ""})
    assert names("--all") == [*ALL, "toy"]


def test_what_main_gained_since_is_not_the_branchs_change(branch):
    git(branch, "switch", "main")
    commit(write_files(branch, {"math/abs/op_kernel/abs.cpp": "theirs"}))
    git(branch, "switch", "work")
    commit(write_files(branch, {"math/sign/op_kernel/sign.cpp": "ours"}))
    assert names() == ["sign"]
    assert names("--base=HEAD") == []


def test_a_deleted_file_selects_its_operator_and_a_deleted_operator_its_users(branch):
    (branch / "math/abs/说明 a.md").unlink()
    shutil.rmtree(branch / "math/neg")
    assert selection().reason.endswith("changed: abs; removed: neg; using those: sign")


def test_a_renamed_operator_is_compared_with_its_former_self(branch):
    git(branch, "mv", "math/abs", "math/magnitude")
    chosen = selection()
    (folder,) = chosen.folders
    assert (folder.name, chosen.base.former_folder(folder.path)) == ("magnitude", branch / "math/abs")


def test_on_main_the_unpushed_commits_are_the_change(branch, tmp_path, monkeypatch):
    git(tmp_path, "clone", "--branch=main", branch, "clone")
    monkeypatch.chdir(tmp_path / "clone")
    commit(write_files(tmp_path / "clone", {"math/abs/op_kernel/abs.cpp": "changed"}))
    assert names() == ["abs"]


def test_on_main_with_no_change_it_says_so(files, capsys):
    start_repository(files)
    assert names("--all") == ALL
    assert main(["--check"]) == 0
    output = capsys.readouterr().out
    assert "nothing differs from main" in output
    assert "Nothing was checked" in (files / "build_out/check/summary.md").read_text()


@pytest.mark.parametrize(
    ("prepare", "why"),
    [
        (lambda folder: None, "no git repository"),
        (lambda folder: git(folder, "init"), "no commits"),
        (lambda folder: start_repository(folder, "trunk"), "no branch main"),
    ],
)
def test_with_nothing_to_compare_with_all_are_checked(files, prepare, why):
    prepare(files)
    assert names() == ALL
    assert why in selection().reason


def test_a_workspace_that_git_ignores_is_checked_whole(branch, monkeypatch):
    commit(write_files(branch, {".gitignore": "/play/", "play/math/toy/op_kernel/toy.cpp": ""}))
    monkeypatch.chdir(branch / "play")
    assert names() == ["toy"]


@pytest.mark.parametrize(
    "content",
    [
        b"docs/page.md\nmath/abs/op_kernel/abs.cpp",
        b"\xef\xbb\xbfmath/abs/op_kernel/abs.cpp\r\n\r\n",
        "math/abs/说明 a.md\r\n".encode("utf-16"),
        "math/abs/说明 a.md\r\n".encode("gbk"),
        b"# math/neg/op_kernel/neg.cpp\n  ./math/abs/op_kernel/abs.cpp  \n",
        b".\\Math\\Abs\\op_kernel\\abs.cpp\n",
        b'"math/abs/\\350\\257\\264\\346\\230\\216 a.md"\n',
        b"docs/page.md\0math/abs/op_kernel/deleted.h\0",
        b"docs/page.md, math/abs/op_kernel/abs.cpp",
        b"M\tdocs/page.md\nR087\tdocs/old.md\tmath/abs/README.md\n",
        b"?? math/abs/\n",
        b"R  docs/old.md -> math/abs/README.md\n",
        b"{top}/math/abs/op_kernel/abs.cpp\n",
    ],
)
def test_a_list_as_people_save_it(files, content):
    (files / "list.txt").write_bytes(content.replace(b"{top}", bytes(files)))
    assert names("-f", "list.txt") == ["abs"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-f", "missing.txt"], "cannot read the list"),
        (["-f", "other.txt"], "none of the paths"),
        (["-f", "wide.txt"], "UTF-16 without a BOM"),
        (["-f", "other.txt", "--ops=abs"], "cannot be used together"),
        (["--base=nowhere"], "no revision 'nowhere'"),
        (["--backend=cann"], "needs the simulator"),
    ],
)
def test_a_wrong_call_is_refused(branch, arguments, words):
    (branch / "other.txt").write_text("repository/math/abs/op_kernel/abs.cpp\n")
    (branch / "wide.txt").write_text("math/abs/op_kernel/abs.cpp\n", "utf-16-le")
    with pytest.raises(UsageError, match=words):
        selection(*arguments)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_chinese_folder_in_a_list(files, encoding):
    write_files(files, {"我的算子/toy/op_kernel/toy.cpp": ""})
    (files / "list.txt").write_bytes("我的算子/toy/op_kernel/toy.cpp\r\n".encode(encoding))
    assert names("-f", "list.txt") == ["toy"]
