"""What cube code gets from the toolkit besides the manual's API, and the errors that name what it does not get here."""

import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from opsmath.base.tools import find_compiler
from opsmath.build.diagnose import explain
from opsmath.build.simulator import build_simulator
from opsmath.direct import compile_kernels

NO_CUBE = "the simulator has no cube unit for the Ascend 950"


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("toolkit_names.cpp"))


def test_each_core_of_each_launch_has_its_own_block_local_variables(kernels):
    vectors = [[2 * block + sub, 2] for block in range(4) for sub in range(2)]
    indices = [each for block in range(4) for each in ([block, 1], *vectors[2 * block : 2 * block + 2])]
    for _ in range(2):
        rows = np.zeros((4096, 16), np.int32)  # enough to be worth several threads
        assert kernels.launch("count", rows, blocks=4).report == ""
        assert rows[:12, :6].tolist() == [[103, core, 3 * core, *indices[core], 1] for core in range(12)]


@pytest.mark.parametrize(
    ("soc", "statements"),
    [
        (
            "ascend910b",
            {
                "asc_mmad(1)": "the simulator has no C API for the cube unit: asc_mmad",
                "asc_copy_l12l0a_sync(1)": "the simulator has no C API for the cube unit: asc_copy_l12l0a_sync",
                "load_cbuf_to_cb_sp(1)": "the simulator's cube unit lacks it: load_cbuf_to_cb_sp",
                "load_cbuf_to_ca(h, h, 1)": "load_cbuf_to_ca with packed or fewer parameters",
                "copy_gm_to_cbuf(h, h, 1, PAD_NONE)": "copy_gm_to_cbuf with packed or fewer parameters",
                "mad(h, h, h, 1)": "mad with packed or fewer parameters",
                "AscendC::GemmTiling tiling": "only the cube units of other chips have it: GemmTiling",
            },
        ),
        (
            "ascend950",
            {
                "AscendC::MmadParams params": f"{NO_CUBE}: MmadParams",
                "FixpipeParamsArch3510<> params": f"{NO_CUBE}: FixpipeParamsArch3510",
                "matmul::MatmulType<TPosition::GM, 0, half> type": f"{NO_CUBE}: MatmulType",
                "auto format = CubeFormat::ND": f"{NO_CUBE}: CubeFormat",
                "auto config = GetMDLConfig()": f"{NO_CUBE}: GetMDLConfig",
                "mad(1)": f"{NO_CUBE}: mad",
                "asc_mmad(1)": f"{NO_CUBE}: asc_mmad",
            },
        ),
    ],
)
def test_the_error_for_what_the_cube_unit_lacks_gives_its_reason(soc, statements):
    simulator = build_simulator()
    folders = (*replace(simulator, soc=soc).kernel_includes, simulator.include)
    lines = (f"void F{at}(half* h) {{ {statement}; }}" for at, statement in enumerate(statements))
    source = '#include "lib/matmul_intf.h"\nusing namespace AscendC;\n#line 1 "k.cpp"\n' + "\n".join(lines)
    command = [find_compiler().path, "-std=c++17", "-fsyntax-only", *(f"-I{each}" for each in folders), "-xc++", "-"]
    errors = subprocess.run(command, input=source, capture_output=True, text=True, check=False).stderr
    errors = errors.translate({ord("\N{LEFT SINGLE QUOTATION MARK}"): "'", ord("\N{RIGHT SINGLE QUOTATION MARK}"): "'"})
    for line, said in enumerate(statements.values(), 1):
        own = errors[errors.index(f"k.cpp:{line}:") :]
        assert f"k.cpp:{line}: {said} is not supported" in str(explain(own, simulator.home, soc=soc))
