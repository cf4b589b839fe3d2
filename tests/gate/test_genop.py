"""What --genop writes and what it refuses. That its operators work is in test_stages.py."""

import pytest

from opsmath.base.files import read_tree
from opsmath.cli.main import main
from opsmath.gate import deliverables, formatting
from opsmath.genop.create import create_operator
from opsmath.operator.names import MAX_LENGTH
from support.cli import write_files


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["q", "selu_grad", "a_name_of_some_forty_letters_or_so_in_all", "n" * MAX_LENGTH])
@pytest.mark.parametrize("template", ["unary", "binary", "axis", "matmul", "plain"])
def test_any_name_gives_complete_formatted_and_short_sources(tmp_path, template, name):
    folder = tmp_path / "math" / name
    create_operator(folder, template, "opsmath")
    assert (deliverables.check_files(folder).status, formatting.check(folder).status) == ("passed", "passed")
    if template != "plain":
        assert sum(path.read_text().count("\n") for path in folder.glob("op_*/*")) <= 110


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("softplus", "[BASE/]CLASS/NAME"),
        ("", "[BASE/]CLASS/NAME"),
        ("math/../elsewhere", "holds no '..'"),
        ("build/hidden", "build folder"),
        ("math/LeakyRelu", "as in leaky_relu"),
        ("math/soft-plus", "as in soft_plus"),
        ("math/2x", "with a letter first"),
        ("math/取整", "lower-case letters"),
        ("math/a__b", "as in a_b"),
        ("math/log_1p", "named log1p"),
        (f"math/{'n' * 300}", "longer than"),
        ("math/floor", "taken by"),
        ("other/flo_or", "taken by"),
        ("math/myop", "taken by"),
        ("math/inplace_floor", "aclnn functions would clash"),
        ("math/my_op", "already exists"),
        ("math/notes", "already exists"),
        ("math/build", "never searched"),
        ("math/all", "--run_example takes it"),
        ("math/base", "aclnn_base.h"),
        *((f"math/{name}", "C++ or CANN already uses") for name in ("xor", "assert", "half", "input")),
    ],
)
def test_a_bad_or_taken_name_is_refused_and_nothing_is_written(tmp_path, capsys, path, words):
    write_files(tmp_path, {"math/my_op/op_kernel/my_op.cpp": "mine", "math/notes": "mine"})
    before = sorted(tmp_path.rglob("*")), read_tree(tmp_path)
    assert main([f"--genop={path}"]) == 2
    assert words in capsys.readouterr().err
    assert (sorted(tmp_path.rglob("*")), read_tree(tmp_path)) == before


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--inputs="], "1 to 8 items"),
        (["--inputs=a,b,c,d,e,f,g,h,i"], "1 to 8 items"),
        (["--inputs=x,Gamma"], "snake_case"),
        (["--inputs=x;y"], "snake_case"),
        (["--inputs=x,y"], "already uses that word"),
        (["--inputs=x_1,x1"], "already has one"),
        (["--inputs=x,half"], "C++ or CANN already uses"),
        (["--attributes=lambda=1.0"], "already uses that word"),
        (["--attributes=float=1.0"], "C++ or CANN already uses"),
        (["--attributes=x=1"], "already has one"),
        *(([f"--attributes={item}"], "NAME=DEFAULT") for item in ("alpha", "alpha=", "a=nan", "a=1e39", "a=1);")),
        (["--template=plain", "--inputs=a"], "takes no --inputs"),
        (["--template=matmul", "--inputs=a"], "at least 2 names"),
    ],
)
def test_bad_parameters_are_refused_and_nothing_is_written(tmp_path, capsys, flags, words):
    assert main(["--genop=math/mine", *flags]) == 2
    assert words in capsys.readouterr().err
    assert not any(tmp_path.iterdir())


def test_another_base_and_class_come_with_the_flag_that_finds_them(tmp_path, capsys):
    assert main(["--genop=my work/activation/log2", "--template=binary"]) == 0
    assert "opsmath --check --ops=log2 --ops-dir='my work/activation'" in capsys.readouterr().out
    assert "class Log2 " in (tmp_path / "my work/activation/log2/op_host/log2_def.cpp").read_text()
