"""Every kind of parameter and attribute, from the generated signature to the kernel."""

import ctypes
import dataclasses
import re

import numpy as np
import pytest

from opsmath.base.errors import OpsmathError
from opsmath.calling.call import CValues
from opsmath.calling.tensor import Tensor
from opsmath.generate.aclnn import aclnn_sources
from opsmath.operator.model import Attribute, Operator
from support.aclnn import INVALID, NULL_POINTER, storage_of

X = np.arange(6).reshape(2, 3)


def arguments(api, dtype=np.float32):
    def tensor(array=X):
        return api.tensor(array.astype(dtype))

    return {
        "x": tensor(),
        "biasOptional": tensor(X * 10),
        "moreInputs": ("aclTensorList", [tensor(X + 1), tensor((X + 2).T.copy().T)]),
        "scale": ("aclScalar", np.array(3, np.float64)),
        "terms": ("aclScalarList", [np.array(100, np.int16), np.array(200, np.float16)]),
        "shifts": ("aclIntArray", [1000, 77]),
        "totalRef": api.view(np.ones(12, dtype), (2, 3), (6, 2)),
        "defaultValue": ("int64_t", -5),
        "ratio": ("double", 0.5),
        "keepDims": ("bool", True),
        "modeOptional": "xyz",
        "axesOptional": ("aclIntArray", [10, 20]),
        "weightsOptional": ("aclFloatArray", [1.5]),
        "flagsOptional": ("aclBoolArray", [False, True]),
        "yOut": tensor(),
        "factsOut": api.tensor(np.zeros(9, np.float32)),
        "copiesOut": ("aclTensorList", [api.view(np.zeros(6, dtype), (2, 3), (1, 2)), tensor()]),
    }


def test_the_header_has_canns_signature(package):
    header = (package.tree / "op_api/include/aclnn_mixed.h").read_text()
    assert re.search(r"aclnnMixedGetWorkspaceSize\(\s*(.*?)\)", header)[1].split(", ") == [
        *("const aclTensor* x", "const aclTensor* biasOptional", "const aclTensorList* moreInputs"),
        *("const aclScalar* scale", "const aclScalarList* terms", "const aclIntArray* shifts", "aclTensor* totalRef"),
        *("int64_t defaultValue", "double ratio", "bool keepDims", "char* modeOptional"),
        *("const aclIntArray* axesOptional", "const aclFloatArray* weightsOptional"),
        *("const aclBoolArray* flagsOptional", "const aclTensor* yOut", "const aclTensor* factsOut"),
        *("const aclTensorList* copiesOut", "uint64_t* workspaceSize", "aclOpExecutor** executor"),
    ]


@pytest.mark.parametrize("dtype", [np.float32, np.int32])
def test_each_argument_reaches_the_kernel(api, dtype):
    given = arguments(api, dtype)
    assert api.run("aclnnMixed", *given.values()) == ["Mixed"]
    np.testing.assert_array_equal(given["yOut"].download(), X * 13 + 1300)
    np.testing.assert_array_equal(storage_of(given["totalRef"]), np.stack([X.ravel() + 1, np.ones(6)], 1).ravel())
    np.testing.assert_array_equal([copy.download() for copy in given["copiesOut"][1]], [X + 1, X + 2])
    assert given["factsOut"].download().tolist() == [-5, 0.5, 1, 3, ord("y"), 30, 1.5, 1, 77]


def test_a_private_format_is_taken_where_a_row_has_it(api):
    given = arguments(api)
    x = given["x"]
    api.run("aclnnMixed", *{**given, "x": ("aclTensor", x, "NC1HWC0")}.values())
    np.testing.assert_array_equal(given["yOut"].download(), X * 13 + 1300)
    assert "FRACTAL_NZ" in api.refusal("aclnnMixed", *{**given, "x": ("aclTensor", x, "FRACTAL_NZ")}.values())[1]


def test_optional_arguments_may_be_null_and_defaults_stay_text(api):
    given = {name: None if name.endswith("Optional") else value for name, value in arguments(api).items()}
    api.run("aclnnMixed", *given.values())
    np.testing.assert_array_equal(given["yOut"].download(), X * 3 + 1300)
    length = len('a"); */\n#error ??/ 中'.encode())
    assert given["factsOut"].download().tolist()[3:8] == [length, ord('"'), 7, 1000.25, 2]


@pytest.mark.parametrize("name", ["x", "moreInputs", "scale", "terms", "shifts", "totalRef", "yOut", "copiesOut"])
def test_required_arguments_may_not(api, name):
    assert api.refusal("aclnnMixed", *(arguments(api) | {name: None}).values()) == (NULL_POINTER, f"{name} is null")


@pytest.mark.parametrize(
    ("kind", "name", "message"), [("Tensor", "moreInputs", "[0] is"), ("Scalar", "terms", " holds a")]
)
def test_nor_may_the_members_of_a_list(api, kind, name, message):
    nulls = ctypes.c_void_p(getattr(api.runtime, f"aclCreate{kind}List")((ctypes.c_void_p * 1)(), 1))
    status, report = api.refusal("aclnnMixed", *(arguments(api) | {name: nulls}).values())
    assert (status, report) == (NULL_POINTER, f"aclnnMixedGetWorkspaceSize: {name}{message} null")
    assert getattr(api.runtime, f"aclDestroy{kind}List")(nulls) == 0


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("biasOptional", Tensor.placeholder((3,), "float32"), "with x of shape [2, 3] and biasOptional of shape [3]"),
        ("factsOut", Tensor.placeholder((8,), "float32"), "factsOut has shape [8]"),
        (
            "moreInputs",
            ("aclTensorList", [Tensor.placeholder((2, 3), dtype) for dtype in ("float32", "int32")]),
            "moreInputs[1] has dtype DT_INT32; allowed with x of DT_FLOAT and",
        ),
    ],
)
def test_mismatches_are_refused(api, name, value, message):
    status, report = api.refusal("aclnnMixed", *(arguments(api) | {name: value}).values())
    assert status == INVALID
    assert message in report


def test_infer_shapes_gives_a_row_for_each_output_tensor(api):
    owner = CValues(api.runtime)
    given = [api.convert(owner, value) for name, value in arguments(api).items() if not name.endswith("Out")]
    counts, shapes = np.array([1, 1, 1, 2], np.uint64), np.full((6, 9), 99, np.int64)
    assert api.functions.aclnnMixedInferShapes(*given, counts.ctypes, shapes.ctypes) == 0
    assert shapes[:, :3].tolist() == [[2, 2, 3], [1, 9, 0], [2, 2, 3], [2, 2, 3], [2, 2, 3], [99] * 3]


PAUSE = Operator("pause", "Pause", (), (), (Attribute("cycles", "int", True),), ("ascend910b",))


def test_the_back_ends_differ_only_for_an_operator_without_tensors(package):
    for operator in package.operators:
        assert aclnn_sources(operator, "cann") == aclnn_sources(operator, "sim")
    assert "return aclnnInnerPauseGetWorkspaceSize(cycles, " in aclnn_sources(PAUSE, "cann")["aclnn_pause.cpp"]
    assert "aclnnInner" not in aclnn_sources(PAUSE, "sim")["aclnn_pause.cpp"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"type": "Pause()"}, "cannot be part of a C function's name"),
        ({"attributes": (Attribute("pads", "list_list_int", True),)}, "no type for the list of lists 'pads'"),
    ],
)
def test_what_c_cannot_say_is_an_error(change, message):
    with pytest.raises(OpsmathError, match=message):
        aclnn_sources(dataclasses.replace(PAUSE, **change), "sim")
