"""Which cores a bare kernel starts, and what they can print."""

import re
from pathlib import Path

import numpy as np
import pytest

from opsmath.base.errors import OpsmathError, UsageError
from opsmath.direct import compile_kernels
from support.ascend950 import CHIP
from support.cli import write_files

HEAD = '#include "kernel_operator.h"\n'
CUBE, VECTOR = "cC", "vV"


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("kernel_types.cpp"))


@pytest.mark.parametrize(
    ("name", "options", "block"),
    [
        ("vector", {}, VECTOR),
        ("cube", {}, CUBE),
        ("mix_0_1", {}, VECTOR),
        ("mix_1_0", {}, CUBE),
        ("mix_1_1", {}, CUBE + VECTOR),
        ("mix_1_2", {}, CUBE + 2 * VECTOR),
        ("untyped", {}, VECTOR),
        ("untyped", {"kernel_type": "MIX_AIC_1_1"}, CUBE + VECTOR),
        ("by_key", {}, CUBE + 2 * VECTOR),
        ("by_key", {"tiling_key": 1}, CUBE),
        ("by_key", {"tiling_key": 2}, CUBE + VECTOR),
    ],
)
def test_each_core_runs_the_side_of_its_kind(kernels, capfd, name, options, block):
    assert not kernels.launch(name, blocks=3, **options).report
    assert capfd.readouterr().out == 3 * block


def test_a_type_follows_from_the_units_that_have_work(kernels):
    names = "multiplies", "multiplies_on_cube_cores", "multiplies_and_fills", "multiplies_and_copies"
    assert [kernels.cores_of(name) for name in names] == [(1, 0), (1, 0), (1, 2), (1, 2)]


@pytest.mark.parametrize(
    ("name", "blocks", "rules"), [("mix_1_1", 21, ["too-many-blocks"]), ("mix_1_2", 20, []), ("cube", 21, [])]
)
def test_a_mixed_launch_has_no_more_blocks_than_the_chip(kernels, name, blocks, rules):
    run = kernels.launch(name, blocks=blocks)
    assert (run.rules, run.failed) == (rules, False)


@pytest.mark.parametrize(("fault", "rules"), [(0, []), (1, ["wrong-memory"]), (2, ["assertion-failed"])])
def test_a_cube_core_dumps_the_l1_and_the_l0c(kernels, capfd, fault, rules):
    x = (np.arange(256).reshape(16, 16) % 7).astype(np.float16)
    assert kernels.launch("dumps", x, fault).rules == rules
    product = x.astype(np.float32) @ x.T
    kinds = {"L1": "half", "L0C": "float"}
    dumps = [("200", "L1", x[0]), ("220", "L1", x[1]), ("400", "L0C", product[0]), ("440", "L0C", product[1])]
    assert capfd.readouterr().out == "".join(
        f"DumpTensor: desc={label}, addr={address}, data_type={kinds[place]}, position={place}, dump_size=2\n"
        f"[{row[0]:f}, {row[1]:f}]\n"
        for label, (address, place, row) in enumerate(dumps, 1)
    )


def test_what_the_device_compiler_predefines(kernels, capfd):
    kernels.run("constants")
    assert capfd.readouterr().out == "1.5 196352 524032 65536 65536 131072 1024"


def test_a_vector_kernel_is_compiled_once_whatever_its_comments_say():
    body = "{ if ASCEND_IS_AIC { return; } }  // Mmad\n#ifdef __DAV_C220_CUBE__\n#endif"
    alone = compile_kernels(f'{HEAD}extern "C" __global__ __mix__(0, 1) void alone() {body}')
    alone.run("alone")
    with pytest.raises(UsageError, match="alone was not compiled for cube cores"):
        alone.launch("alone", kernel_type="AIC_ONLY")


def test_cube_code_may_lie_in_a_header_that_the_vector_side_never_reads(tmp_path):
    call = (
        "AscendC::Mmad(AscendC::LocalTensor<float>(), AscendC::LocalTensor<half>(), AscendC::LocalTensor<half>(), {});"
    )
    kernel = 'extern "C" __global__ __aicore__ void far() {\n#ifndef __DAV_C220_VEC__\n#include "far.h"\n#endif\n}'
    write_files(tmp_path, {"far.h": call, "far.cpp": HEAD + kernel})
    assert compile_kernels(tmp_path / "far.cpp").cores_of("far") == (1, 0)


def test_a_kernel_has_one_type():
    types = "KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY) KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY)"
    with pytest.raises(OpsmathError, match="two different kernel types"):
        compile_kernels(f'{HEAD}extern "C" __global__ __aicore__ void both() {{ {types} }}')


def test_the_ascend_950_refuses_each_way_to_a_cube_core_by_name():
    with_cube, foreign = ["AIC_ONLY", "MIX_AIC_1_0", "MIX_AIC_1_1", "MIX_AIC_1_2"], ["AICORE", "MIX_VECTOR_CORE"]
    names = [*with_cube, *foreign, "AIV_ONLY", "MIX_AIV_1_0"]
    types = "".join(f"KERNEL_TASK_TYPE(1, KERNEL_TYPE_{name})\n" for name in names)
    with pytest.raises(OpsmathError) as error:
        compile_kernels(f"{HEAD}void F() {{\n{types}}}", chip=CHIP)
    assert re.findall(r"failed: the simulator has no cube unit .*: KERNEL_TYPE_(\w+)", str(error.value)) == with_cube
    assert re.findall(r"failed: KERNEL_TYPE_(\w+) is not a kernel type of the Ascend 950", str(error.value)) == foreign
    for qualifier in ("__cube__", "__mix__(1, 1)"):
        with pytest.raises(OpsmathError, match=r"no cube unit for this chip, which __cube__ and __mix__\(1, n\) start"):
            compile_kernels(f"{HEAD}{qualifier} void F() {{}}", chip=CHIP)
