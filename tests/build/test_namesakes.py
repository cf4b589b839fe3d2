"""Operators that share a package each run their own code, whatever names they share."""

import ctypes

import numpy as np
import pytest

import opsmath
from support import cli
from support.namesakes import ANSWERS, write_namesakes
from support.tiny import tiny_operator


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_namesakes(tmp_path_factory.mktemp("namesakes"))


def test_each_runs_its_own_functions_templates_classes_and_variables(folder):
    tree = cli.build("one", "two", workspace=folder).tree
    package = opsmath.load(tree)
    library = ctypes.CDLL(str(tree / "op_api/lib/libcust_opapi.so"))
    for name, answer in ANSWERS.items():
        assert package[name](np.zeros(1, np.float32)).tolist() == [answer]
        assert getattr(library, f"aclnn{name.title()}Answer")() == answer


def test_a_dependency_serves_before_another_operator_with_the_same_function(folder):
    cmake = "add_all_modules_sources(OPTYPE user ACLNNTYPE aclnn DEPENDENCIES two)\n"
    tiny_operator(folder / "math", "user", "Plain()", "int Plain();", files={"CMakeLists.txt": cmake})
    for name, digit in (("one", 1), ("two", 2)):
        cli.write_files(folder / "math" / name, {"op_host/plain_tiling.cpp": f"int Plain() {{ return {digit}; }}"})
    package = opsmath.load(cli.build("one", "two", "user", workspace=folder).tree)
    assert package.user(np.zeros(1, np.float32)).tolist() == [2]
    cli.edit(folder / "math/user/CMakeLists.txt", " DEPENDENCIES two", "")
    assert "one and two each define Plain(); list one in DEPENDENCIES" in cli.opsmath(folder, status=1).stderr


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("op_api/aclnn_shared.h", "// of {}", "both have an own op_api/include/aclnn_shared.h"),
        ("op_api/shared.cpp", 'extern "C" void aclnnShared() {{}}', "both define aclnnShared"),
    ],
)
def test_a_name_that_callers_use_is_refused(folder, name, text, words):
    paths = [cli.write_files(folder / "math" / each, {name: text.format(each)}) / name for each in ANSWERS]
    error = cli.opsmath(folder, "--ops=one,two", status=None).stderr
    for path in paths:
        path.unlink()
    assert f"error: two: one and two {words}" in error
