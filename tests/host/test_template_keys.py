"""The instances that a kernel's template declarations select."""

import re
from dataclasses import replace

import pytest

from opsmath.base.dtypes import BY_NAME
from opsmath.base.errors import OpsmathError
from opsmath.build.probe import Prober
from opsmath.build.template_keys import Instance
from opsmath.operator.model import Operator, Parameter

X = Parameter("x", "required", (BY_NAME["float16"], BY_NAME["int32"]), ("ND", "NCHW"))
OPERATOR = Operator("op", "Op", (X,), (X,), (), ("ascend910b",))


@pytest.fixture
def instances(simulator, tmp_path):
    def select(declared, *selected, row=None, header="tiling/template_argument.h", soc=simulator.soc):
        """The macros are written without their prefix."""
        groups = ", ".join(f"ARGS_SEL({each})" for each in selected)
        text = re.sub(r"\b(?=\w*(DECL|SEL)\(|UI_|OUTPUT)", "ASCENDC_TPL_", f"ARGS_DECL(Op, {declared}); SEL({groups});")
        source = tmp_path / "kernel.cpp"
        source.write_text(f'#include "{header}"\n#include "tiling/template_argument.h"\n{text}')
        flags = ["-std=c++17", "-DASCENDC_TPL_KERNEL", f"-I{simulator.include}", f"-I{simulator.kernel_include}"]
        return Prober(source, flags, replace(simulator, soc=soc), tmp_path, verbose=False).instances({}, OPERATOR, row)

    return select


def test_a_number_is_encoded_by_its_position(instances):
    declared = "UINT_DECL(n, 3, UI_RANGE, 2, 4, 5, 0x10, 17UL), BOOL_DECL(b, 0, 1)"
    first, second = "UINT_SEL(n, UI_LIST, 020), BOOL_SEL(b, 1)", "BOOL_SEL(b, 0), UINT_SEL(n, UI_RANGE, 1, 4, 5)"
    assert instances(declared, first, f"{second}, TILING_STRUCT_SEL(ns::Small)") == [
        Instance(2 | 1 << 3, ("16", "1")),
        Instance(0, ("4", "0"), "ns::Small"),
        Instance(1, ("5", "0"), "ns::Small"),
    ]


def test_a_value_is_computed_as_cpp_does(instances):
    values = "UI_LIST, 1'000 / 3, -7 % 4 + 10, 1 | 2 == 2, true ? 0b110 : 0"
    found = instances(f"UINT_DECL(n, 2, {values})", f"UINT_SEL(n, {values})")
    assert [instance.arguments for instance in found] == [("333",), ("7",), ("1",), ("6",)]


def test_a_dtype_may_be_named_as_the_host_does(instances):
    values = "ge::DT_BF16, ge::DataType::DT_INT8, DT_FLOAT16"
    found = instances(f"DTYPE_DECL(T, {values})", f"DTYPE_SEL(T, {values})", header="graph/types.h")
    assert [instance.key for instance in found] == [27, 2, 1]


def test_an_argument_that_names_a_tensor_follows_the_row(instances):
    declared = "DATATYPE_DECL(T, C_DT_FLOAT16, C_DT_INT32, OUTPUT(0)), FORMAT_DECL(F, C_FORMAT_ND, OUTPUT(0))"
    selected = "DATATYPE_SEL(T, C_DT_FLOAT16, C_DT_INT32, C_DT_BOOL), FORMAT_SEL(F, C_FORMAT_ND, C_FORMAT_NCHW)"
    by_row = [Instance(1 | 2 << 8, ("half", "2")), Instance(3, ("int32_t", "0"))]
    assert [instances(declared, selected, row=row) for row in (0, 1, None)] == [by_row[:1], by_row[1:], by_row]


@pytest.mark.parametrize(
    ("declared", "selected", "message"),
    [
        ("UINT_DECL(n, 2, UI_LIST, 1)", "UINT_SEL(n, UI_LIST, 2)", "gives n the value 2, which is not declared"),
        ("UINT_DECL(n, 2, UI_LIST, 1)", "BOOL_SEL(b, 1)", "gives no values for n"),
        (
            "UINT_DECL(n, 2, UI_LIST, kMode)",
            "UINT_SEL(n, UI_LIST, 1)",
            "must be numbers or macros for numbers: kMode is declared neither",
        ),
        (
            "UINT_DECL(n, 2, UI_LIST, Mode::A)",
            "UINT_SEL(n, UI_LIST, 1)",
            "must be numbers or macros for numbers: Mode is declared neither",
        ),
        ("UINT_DECL(n, 65, UI_LIST, 1)", "UINT_SEL(n, UI_LIST, 1)", "more than the 64 bits"),
        ("UINT_DECL(n, 8, UI_RANGE, 2, 0, 1)", "UINT_SEL(n, UI_LIST, 1)", "fewer bounds"),
        ("UINT_DECL(n, 60, UI_RANGE, 1, 0, 1L << 50)", "UINT_SEL(n, UI_LIST, 1)", "more than 65536 values"),
        (
            "UINT_DECL(n, 1, UI_LIST, 0, 1, 2), BOOL_DECL(b, 0, 1)",
            "UINT_SEL(n, UI_LIST, 0, 2), BOOL_SEL(b, 0, 1)",
            "two template instances have the key 2",
        ),
    ],
)
def test_a_mistake_is_named(instances, declared, selected, message):
    with pytest.raises(OpsmathError, match=message):
        instances(declared, selected)


@pytest.mark.parametrize("chosen", ["KERNEL_TYPE_SEL({}), DTYPE_SEL(k, 0)", "SHARED_KERNEL_TYPE_SEL(k, {})"])
def test_a_kernel_type_gives_the_cores_or_is_refused_by_name(instances, chosen):
    def cores(name, **options):
        (instance,) = instances("KERNEL_TYPE_DECL(k, 0, 6)", chosen.format(f"ASCENDC_TPL_{name}"), **options)
        return instance.cores

    assert [cores("AIV_ONLY"), cores("MIX_AIC_1_1")] == [(0, 1), (1, 1)]
    with pytest.raises(OpsmathError, match="ASCENDC_TPL_AICORE is not a kernel type of the Atlas A2"):
        cores("AICORE")
    with pytest.raises(OpsmathError, match="no cube unit for the Ascend 950: ASCENDC_TPL_MIX_AIC_1_1"):
        cores("MIX_AIC_1_1", soc="ascend950")
