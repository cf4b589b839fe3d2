"""Which parameter of the OpDef each argument of a hand-written aclnn function is taken for."""

import pytest

from opsmath.base.dtypes import BY_NAME
from opsmath.calling.handwritten import UncertainError, bind, prototypes
from opsmath.operator.model import Attribute, Operator, Parameter

HEADER = """
#include "aclnn/aclnn_base.h"
#define FIRST(name, ...) aclnnStatus name##GetWorkspaceSize(__VA_ARGS__, uint64_t* size, aclOpExecutor** executor);
#define T const aclTensor*
FIRST(aclnnBlend, %s)
"""


def tensor(name, presence="required"):
    return Parameter(name, presence, (BY_NAME["float32"],), ("ND",))


def blend(inputs="x1 x2", outputs="y", attributes=()):
    inputs, outputs = (tuple(tensor(*name.split(":")) for name in names.split()) for names in (inputs, outputs))
    return Operator("blend", "Blend", inputs, outputs, attributes, ("ascend910b",))


def bound(tmp_path, operator, arguments, entry="aclnnBlend", sibling=False):
    (tmp_path / "op_api").mkdir()
    text = (HEADER % arguments).replace("aclnnBlend", entry) + "FIRST(aclnnOther, T self)\n" * sibling
    (tmp_path / "op_api" / "aclnn_blend.h").write_text(text)
    return " ".join(source.name for _, source in bind(operator, entry, prototypes(tmp_path)).arguments)


LOW_HIGH = (Attribute("low", "float", False, 0.0), Attribute("high", "float", False, 1.0))
AXES = (Attribute("axes", "list_int", True), Attribute("keep_dims", "bool", False, False))


@pytest.mark.parametrize(
    ("operator", "entry", "arguments", "expected"),
    [
        (blend(), "aclnnBlend", "T self, T other, T out", "x1 x2 y"),
        (blend(), "aclnnBlendTensor", "T x2, T x1, T out", "x2 x1 y"),
        (blend(), "aclnnInplaceBlend", "T selfRef, T other", "x1 x2"),
        (blend("a b c w"), "aclnnBlend", "T self, T one, T two, const aclScalar* w, T out", "a b c w y"),
        (blend("a b c w"), "aclnnBlend", "T self, T one, T two, const aclScalar* weight, T out", "a b c w y"),
        (blend("x w:optional"), "aclnnBlend", "T self, T out", "x y"),
        (blend("c a", "c"), "aclnnBlend", "T c, T a, T cOut", "c a c"),
        (blend("x", "y i"), "aclnnBlend", "T x, T valuesOut, T indicesOut", "x y i"),
        (blend("x", "y", LOW_HIGH), "aclnnBlend", "T self, double high, float low, T out", "x high low y"),
        (blend("x", "y", LOW_HIGH), "aclnnBlend", "T self, T out", "x y"),
        (
            blend("x", "y", AXES),
            "aclnnBlend",
            "T self, const aclIntArray* dim, bool keepdim, T out",
            "x axes keep_dims y",
        ),
        (blend("y dy", "z"), "aclnnMixBackward", "T dy, T y, T z", "dy y z"),
    ],
)
def test_a_certain_mapping(tmp_path, operator, entry, arguments, expected):
    assert bound(tmp_path, operator, arguments, entry) == expected


@pytest.mark.parametrize(
    ("operator", "entry", "arguments", "reason"),
    [
        (blend(), "aclnnBlend", "T self, T other, const aclScalar* alpha, T out", "would stand for"),
        (blend(), "aclnnBlend", "T self, T out", "no argument for 'x2'"),
        (blend(), "aclnnBlend", "T self, T other, int64_t* count, T out", "the type of 'count'"),
        (blend("x", "y", LOW_HIGH), "aclnnBlend", "T self, float a, float b, T out", "'a' and 'b' would stand for"),
        (blend("y dy", "dx"), "aclnnMixBackward", "T gradOutput, T output, T gradInput", "would stand for"),
        (blend("x", "i v"), "aclnnMaxDim", "T self, T out, T indices", "would stand for"),
    ],
)
def test_an_uncertain_mapping(tmp_path, operator, entry, arguments, reason):
    with pytest.raises(UncertainError, match=reason):
        bound(tmp_path, operator, arguments, entry)


def test_a_sibling_is_not_taken_for_the_operator(tmp_path):
    with pytest.raises(UncertainError, match="by its name"):
        bound(tmp_path, blend(), "T self, const aclScalar* other, T out", "aclnnBlends", sibling=True)
