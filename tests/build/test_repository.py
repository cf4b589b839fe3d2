"""Operators that lean on the rest of their repository. Each thing that they take adds a digit to their results."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from opsmath.build.diagnose import explain
from opsmath.operator.record import read_operators
from support.cli import edit, opsmath, write_files
from support.tiny import CALLER


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    top = Path(shutil.copytree(Path(__file__).with_name("repository"), tmp_path_factory.mktemp("repository") / "nn"))
    callees = {"norm/flip": "turn", "activation/turn": "turn", "norm/mirror": "mirror"}
    examples = {
        f"{folder}/examples/test_aclnn_{name}.cpp": CALLER.format(name=name, type=name.title())
        for folder, name in callees.items()
    }
    lists = top / "norm/mirror/CMakeLists.txt"
    lists.write_text(lists.read_text().replace("add_house", "ADD_HOUSE"), encoding="utf-8-sig", newline="\r\n")
    return write_files(top, examples)


def example(repository, folder):
    """With --ops-dir at that one folder, so all else is found through the repository."""
    arguments = "--run_example", Path(folder).name, "eager", f"--ops-dir={repository / folder}"
    result = opsmath(repository.parent, *arguments)
    return [float(word) for word in re.search(r"\n([\d ]+)run test_", result.stdout)[1].split()]


def reversed_plus(offset, factor=1):
    return [factor * x + offset for x in (3, 2, 1, 0)]


def test_a_repository_is_more_than_its_operator_folders(repository):
    # One test, since each step builds on what the one before it compiled.
    assert example(repository, "norm/flip") == reversed_plus(54321, factor=2)  # through another folder's aclnn function
    (program,) = repository.parent.glob("build/opsmath/sim/packages/*/examples/flip/*/test_aclnn_turn")
    lacks = {"3": "TileForRegisters is written for another architecture", "2": "l0op::UnheardOf is a built-in of CANN"}
    for length, words in lacks.items():
        refused = subprocess.run([program, length], capture_output=True, text=True, check=False)
        assert (refused.returncode, words in refused.stderr) == (1, True)

    edit(repository / "common/src/op_host/digits.cpp", "20", "90")
    assert example(repository, "activation/turn") == reversed_plus(54391, factor=2)  # it has only op_api/
    assert example(repository, "norm/mirror") == reversed_plus(307)  # its tiling lies in a folder of its category
    write_files(repository, {"norm/later/op_kernel/nearer_digit.h": "constexpr int kNearerDigit = 10;"})
    assert example(repository, "norm/mirror") == reversed_plus(317)

    result = opsmath(repository.parent, "--ops=turn", f"--ops-dir={repository}")
    assert "Packaged turn:" in result.stdout
    tree = (repository.parent / "build/opsmath/last").resolve()
    assert [operator.name for operator in read_operators(tree)] == ["flip"]
    assert (tree / "op_api/include/aclnnop/aclnn_turn.h").is_file()
    assert not [path for path in tree.glob("op_*/**/*.so") if bytes(repository.parent) in path.read_bytes()]


@pytest.mark.parametrize("action", ["--verify", "--profile", "--check", "--export=out"])
def test_a_folder_without_a_kernel_is_refused_where_one_is_needed(repository, action):
    result = opsmath(repository.parent, action, "--ops=turn", f"--ops-dir={repository}", status=2)
    assert "turn has only op_api/" in result.stderr


def test_a_category_folder_of_shared_code_is_no_operator(repository):
    result = opsmath(repository.parent, "--ops=norm_common", f"--ops-dir={repository}", status=2)
    assert "unknown operator 'norm_common'" in result.stderr


@pytest.mark.parametrize(
    ("header", "whose"),
    [
        ("hccl/hccl_types.h", "is CANN's"),
        ("atvoss/util/dag.h", "the vendor's atvoss templates"),
        ("nlohmann/json.hpp", "the library nlohmann-json"),
        ("aclnnop/aclnn_matmul.h", "neither this operator's nor its repository's"),
        ("index/gone/op_api/gone.h", "the operator's or its repository's, but there is no such file"),
        ("unheard_of.h", "neither the operator nor its repository has it"),
    ],
)
def test_a_missing_header_is_named_with_its_owner(repository, header, whose):
    output = f"{repository}/norm/flip/op_host/flip_def.cpp:3:10: fatal error: {header}: No such file or directory\n"
    assert re.fullmatch(rf"flip_def.cpp:3: the header {header} .*{whose}.*", str(explain(output, Path("/toolkit"))))


@pytest.mark.parametrize(
    ("function", "whose"),
    [
        ("l0op::Conv2d(aclTensor const*)", "if it is CANN's, the simulator lacks it"),
        ("aclrtUnheardOf", "is CANN's, and the simulator lacks it"),
        ("aclnnMatmul", "neither this operator's nor its repository's"),
        ("optiling::Helper()", "is not CANN's"),
    ],
)
def test_a_missing_function_is_named_with_its_owner(function, whose):
    message = str(explain(f"a.o: undefined reference to `{function}'\n", Path("/toolkit")))
    assert re.fullmatch(rf"{re.escape(function)} .*{whose}.*", message)


def test_a_missing_target_is_named_on_the_operators_line(tmp_path):
    lists = "add_all_modules_sources()\ntarget_sources(nowhere PRIVATE lost_def.cpp)\n"
    write_files(tmp_path / "math/lost", {"CMakeLists.txt": lists, "op_host/lost_def.cpp": ""})
    assert "error: lost: CMakeLists.txt:2: the CMake target nowhere is not" in opsmath(tmp_path, status=1).stderr
