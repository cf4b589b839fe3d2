"""The forms that other people's operators take. Each kernel here writes four facts about how it was compiled."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import opsmath
from opsmath.base.errors import OpsmathError
from opsmath.operator.lookup import SHIPPED
from support import cli

OPERATORS = Path(__file__).parent / "operators"


@pytest.fixture(scope="module")
def tree():
    return cli.build("CbrtCustom", "typed", ops_dir=OPERATORS).tree


def kernels(tree, operator_type):
    return {path.name: path.read_bytes() for path in tree.glob(f"op_impl/*/*/kernel/*/{operator_type}/*")}


@pytest.mark.parametrize(
    ("dtype", "length", "facts"),
    [("float32", 3, [4, 32, 11, 3]), ("float16", 3, [2, 16, 11, 3]), ("float16", 40, [2, 16, 22, 40])],
)
def test_a_plain_entry_gets_its_rows_macros_its_key_and_that_keys_tiling_struct(tree, dtype, length, facts):
    out = np.zeros(4, np.int32)
    opsmath.load(tree).CbrtCustom(np.zeros(length, dtype), out=out)
    assert out.tolist() == facts


def test_a_key_that_the_kernel_does_not_name_is_refused(tree):
    with pytest.raises(OpsmathError, match=r"key 7\b"):
        opsmath.load(tree).CbrtCustom(np.zeros(99, np.float32), out=np.zeros(4, np.int32))


def test_rows_share_a_binary_and_only_one_that_the_toolkit_would_skip_may_fail(tree):
    found = kernels(tree, "CbrtCustom")
    assert sorted(found) == ["row0.so", "row1.so", "row2.so"]
    assert found["row0.so"] == found["row2.so"] != found["row1.so"]


@pytest.mark.parametrize(
    ("dtype", "shape", "facts"), [("float32", (2,), [4, 30, 5, 6]), ("int8", (2, 2), [1, 10, 5, 6])]
)
def test_a_template_entry_with_a_type_parameter_and_options_from_cmake(tree, dtype, shape, facts):
    assert opsmath.load(tree).typed(np.zeros(shape, dtype)).tolist() == facts


def test_a_kernel_that_reads_no_dtype_macro_compiles_once(tree):
    assert list(kernels(tree, "Typed")) == ["all.so"]


def test_cmake_gives_the_api_kind_the_synchronisation_and_the_dependencies(tree):
    package = opsmath.load(tree)
    assert sorted(package) == ["CbrtCustom", "sleep", "typed"]
    assert not package.typed.description.contract.auto_sync
    assert (tree / "op_api/include/aclnn_cbrt_custom.h").is_file()
    listing = subprocess.check_output(["nm", "-D", "--defined-only", tree / "op_api/lib/libcust_opapi.so"], text=True)
    exported = set(listing.split()[2::3])
    assert {"aclnnTyped", "aclnnInnerTyped"} <= exported
    assert all(name.startswith("aclnn") for name in exported)


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_gdb_stops_on_a_kernel_line():
    program = cli.opsmath(SHIPPED.parent, "--run_example", "floor", "eager", "--noexec").stdout.split("Compiled ")[1]
    lines = (SHIPPED / "floor/op_kernel/floor.cpp").read_text().splitlines()
    number = next(number for number, line in enumerate(lines, 1) if "Process()" in line)
    commands = ["set breakpoint pending on", f"break floor.cpp:{number}", "run"]
    gdb = ["gdb", "-nx", "-batch", "-d", SHIPPED, *(f"-ex={text}" for text in commands)]
    output = subprocess.run([*gdb, program.strip()], capture_output=True, text=True, check=False).stdout
    assert f"at floor/op_kernel/floor.cpp:{number}\n{number}\t{lines[number - 1]}" in output
