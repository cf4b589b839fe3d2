"""Which cores an operator's kernel starts, for each tiling key."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import opsmath
from opsmath.base.paths import ROOT
from support import cli
from support.kernels import built_copy, write_kernel
from support.tiny import tiny_operator

# Each core prints its kind. The calls under `if (!x)` are compiled and never run.
TELLING = """
using namespace AscendC;
template <int> struct Side { __aicore__ static char Letter() { if ASCEND_IS_AIC { return 'c'; } return 'v'; } };
__aicore__ inline void Tell() { printf("%c", Side<0>::Letter()); }
__aicore__ inline void Multiply(GM_ADDR x)
{
    if (!x) Mmad(LocalTensor<float>(), LocalTensor<half>(), LocalTensor<half>(), MmadParams());
}
__aicore__ inline void Fill(GM_ADDR x) { if (!x) Duplicate(LocalTensor<float>(), 0.0F, 8); }
"""
STATED = """ENTRY {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
    KERNEL_TASK_TYPE(1, KERNEL_TYPE_AIC_ONLY);
    KERNEL_TASK_TYPE(1 + 1, KERNEL_TYPE_MIX_AIC_1_1);
    KERNEL_TASK_TYPE(3, KERNEL_TYPE_MIX_AIV_1_0);
    KERNEL_TASK_TYPE(4, KERNEL_TYPE_MIX_AIC_1_0);
    if (TILING_KEY_LIST(1, 2, 3, 4, 5)) Tell();
#ifdef __DAV_C220_CUBE__
    if (TILING_KEY_IS(6)) printf("%d", static_cast<int>(sizeof(DTYPE_X)));
#endif
}"""
BY_KEY = {1: "c", 2: "cv", 3: "v", 4: "c", 5: "cvv", 6: "4"}
TEMPLATE = """
#include "ascendc/host_api/tiling/template_argument.h"
ASCENDC_TPL_ARGS_DECL(Chosen, ASCENDC_TPL_UINT_DECL(n, 2, ASCENDC_TPL_UI_LIST, 0, 1, 2));
#define ONLY(value, ...) ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(n, ASCENDC_TPL_UI_LIST, value) __VA_ARGS__)
ASCENDC_TPL_SEL({});
template <int n>
__global__ __aicore__ void chosen(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{{
    Tell();
    if constexpr (n > 0) Multiply(x);
    if constexpr (n != 1) Fill(x);
}}"""
SELECTED = ", ".join(
    f"ONLY({key}, , ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_{name}))"
    for key, name in enumerate(["MIX_AIC_1_1", "MIX_AIC_1_2", "AIC_ONLY"])
)
KERNELS = {
    "stated": (STATED, BY_KEY),
    "stated for a kernel that serves any key": (
        """constexpr auto kType = KERNEL_TYPE_MIX_AIC_1_1;
        ENTRY {
            KERNEL_TASK_TYPE_DEFAULT(kType);
            KERNEL_TASK_TYPE(7, KERNEL_TYPE_AIV_ONLY);
            REGISTER_TILING_DEFAULT(First);
            REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR > 7", Word<1>);
            GET_TILING_DATA(data, tiling);
            Tell();
            printf("%d", data.word);
        }""",
        {0: "c11v11", 7: "v11", 8: "c22v22"},
    ),
    "a qualifier": ("__global__ __cube__ void chosen(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR) { Tell(); }", {0: "c"}),
    "inferred for all keys together": (
        "ENTRY { Tell(); if (TILING_KEY_IS(1)) Multiply(x); if (TILING_KEY_IS(2)) Fill(x); }",
        {1: "cvv", 2: "cvv"},
    ),
    "inferred for each instance": (TEMPLATE.format("ONLY(0), ONLY(1), ONLY(2)"), {0: "v", 1: "c", 2: "cvv"}),
    "selected": (TEMPLATE.format(SELECTED), {0: "cv", 1: "cvv", 2: "c"}),
}


@pytest.mark.parametrize("name", KERNELS)
def test_the_cores_that_start(workspace, tmp_path, capfd, name):
    text, expected = KERNELS[name]
    write_kernel(workspace, TELLING + text)
    call = built_copy(workspace, tmp_path)
    capfd.readouterr()
    for key, letters in expected.items():
        call(key)
        assert capfd.readouterr().out == letters, key


def test_a_variant_that_is_compiled_on_demand_has_both_sides(workspace):
    write_kernel(workspace, TELLING + KERNELS["inferred for all keys together"][0])
    assert "cvv" in cli.opsmath(workspace, "--profile", "--ops=chosen", "--shape=1", "--attr=key=2").stdout


def test_a_key_without_a_type_beside_one_with_a_type_is_refused(workspace):
    text = "ENTRY { KERNEL_TASK_TYPE(1, KERNEL_TYPE_AIC_ONLY); if (TILING_KEY_LIST(1, 2)) Tell(); }"
    write_kernel(workspace, TELLING + text)
    assert "the key 2 has no kernel type" in cli.opsmath(workspace, "--ops=chosen", status=1).stderr


def test_the_cube_side_is_held_to_the_devices_cpp(workspace):
    text = "ENTRY { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1); if ASCEND_IS_AIC { delete new int; } }"
    write_kernel(workspace, text)
    assert "chosen.cpp:4: a kernel cannot use `new`" in cli.opsmath(workspace, "--ops=chosen", status=1).stderr


def test_a_package_carries_the_cube_library_only_if_its_kernels_call_it(workspace, tmp_path):
    def installed(name, body):
        write_kernel(workspace, f"{TELLING}ENTRY {{ Tell(); {body}(x); }}")
        cli.opsmath(workspace, "--pkg", "--ops=chosen")
        (installer,) = workspace.glob("build_out/*.run")
        subprocess.run(["bash", installer, f"--install-path={tmp_path / name}"], check=True, capture_output=True)
        return tmp_path / name / "vendors/custom_math"

    trees = installed("vector", "Fill"), installed("cube", "Multiply")
    assert [(tree / "simulator/lib64/libopsim_cube.so").exists() for tree in trees] == [False, True]
    # The first package's runtime serves both.
    script = "import sys; from support.kernels import caller; [caller(tree)(0) for tree in sys.argv[1:]]"
    environment = os.environ | {"PYTHONPATH": f"{ROOT / 'scripts'}:{ROOT / 'tests'}"}
    assert subprocess.check_output([sys.executable, "-c", script, *trees], env=environment, text=True) == "vc"


def test_a_hand_written_function_has_tiling_count_the_blocks_that_fit(tmp_path):
    cores = "platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNum()"
    folder = tiny_operator(tmp_path / "math", "counting", cores, '#include "tiling/platform/platform_ascendc.h"')
    cli.edit(folder / "op_kernel/counting.cpp", "__aicore__", "__cube__")

    def counted(copy):
        tree = shutil.copytree(cli.build("counting", workspace=tmp_path).tree, copy / "custom_math", symlinks=True)
        return opsmath.load(tree).counting(np.zeros(1, np.float32))[0]

    assert counted(tmp_path / "generated") == 40
    cli.write_files(folder, {"op_api/aclnn_counting.h": "", "op_api/aclnn_counting.cpp": ""})
    cli.edit(folder / "CMakeLists.txt", "ACLNNTYPE aclnn", "ACLNNTYPE aclnn_exclude")
    assert counted(tmp_path / "by hand") == 20
