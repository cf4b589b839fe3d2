"""op.yaml's entries, and how functions compare with the built-ins whose names they have."""

import dataclasses
import re

import pytest

from opsmath.base.cpp import resolved_prototypes
from opsmath.base.dtypes import BY_NAME
from opsmath.base.errors import OpsmathError
from opsmath.build.result import Built
from opsmath.gate.deliverables import check_signatures
from opsmath.generate.aclnn import aclnn_sources
from opsmath.generate.built_ins import built_in_functions, generated_functions, replacements
from opsmath.genop.create import create_operator
from opsmath.operator.contract import read_contract
from opsmath.operator.lookup import OperatorFolder
from opsmath.operator.model import Attribute, Operator, Parameter
from opsmath.operator.record import operator_from_json, operator_to_json
from support import cli
from support.tiny import tiny_operator

ATTRIBUTES = {
    "dim": Attribute("dim", "int", True),
    "dims": Attribute("dims", "list_int", True),
    "keepdim": Attribute("keepdim", "bool", False, False),
    "keep_dims": Attribute("keep_dims", "bool", False, False),
    "decimals": Attribute("decimals", "int", False, 0),
}


def operator_with(folder, op_type, names, op_yaml):
    def tensor(name):
        return Parameter(name, "required", (BY_NAME["float32"],), ("ND",))

    inputs = tuple(tensor(name) for name in names.split() if name not in ATTRIBUTES)
    attributes = tuple(ATTRIBUTES[name] for name in names.split() if name in ATTRIBUTES)
    operator = Operator(op_type.lower(), op_type, inputs, (tensor("y"),), attributes, ("ascend910b",))
    return dataclasses.replace(
        operator, contract=read_contract(cli.write_files(folder, {"op.yaml": op_yaml}), operator)
    )


def verdict(folder, operator, functions=None):
    found = replacements(functions or generated_functions(operator))
    return check_signatures(Built(OperatorFolder(operator.name, folder), operator, found))


@pytest.mark.parametrize(
    ("names", "entries", "declared"),
    [
        ("x1 x2", "aclnnMaximum: [self, other, out]", "const aclTensor* self, const aclTensor* other, aclTensor* out"),
        (
            "x1 x2",
            "aclnnMul: [self, other, out], aclnnInplaceMul: [selfRef, other]",
            "aclTensor* selfRef, const aclTensor* other",
        ),
        (
            "x dims keep_dims",
            "aclnnReduceSum: [self, dims, keepDims, dtype, out]",
            "const aclTensor* self, const aclIntArray* dims, bool keepDims, aclDataType dtype, aclTensor* out",
        ),
        (
            "x keep_dims dims",
            "aclnnAmax: [self, dim=dims, keepDim=keep_dims, out]",
            "const aclTensor* self, const aclIntArray* dim, bool keepDim, aclTensor* out",
        ),
    ],
)
def test_entries_give_the_built_ins_signature(tmp_path, names, entries, declared):
    operator = operator_with(tmp_path, "Mine", names, f"entries: {{{entries}}}\npromote: true")
    assert f"(\n    {declared}, uint64_t* workspaceSize" in aclnn_sources(operator, "sim")["aclnn_mine.h"]
    assert verdict(tmp_path, operator).message.endswith("with the same signature")
    read = operator_from_json(operator_to_json(operator))
    assert dataclasses.replace(read.contract, trusts_infershape=True) == operator.contract


@pytest.mark.parametrize(
    ("op_yaml", "words"),
    [
        ("entries: {Top: [self, dim, out]}", "name of its second phase"),
        ("entries: {aclnnTop: [self, axis, keepdim, out]}", "too many for the tensors x, y.*dim, keepdim"),
        ("entries: {aclnnTop: [self, dim, keepdim]}", "too few for the tensors x, y"),
        ("entries: {aclnnTop: [self, keepdim, out]}", "no argument stands for 'dim'"),
        ("entries: {aclnnTop: [self, dim, out]}", "one entry that is not in place must take every"),
        ("entries: {aclnnTop: [self, dim, keep=kept, out]}", "no 'kept' to pass"),
        ("entries: {aclnnTop: [self, dim, axis=dim, keepdim, out]}", "more than one argument stands for 'dim'"),
        ("entries: {aclnnTop: [self, dim, keepdim, self]}", "more than one argument is called 'self'"),
        ("entries: {aclnnTop: [self, int64_t dim, keepdim, out]}", "takes an argument such as"),
        ("entries: {aclnnTop: [this, dim, keepdim, out]}", "'this', a name that is taken"),
        ("inplace: true\nentries: {aclnnTop: [self, dim, keepdim, out]}", "op.yaml:1: 'entries' replaces 'inplace'"),
        ("entry_name: Top", "op.yaml:1: entry_name takes a function's name"),
        ("promote: [y]", r"op.yaml:1: promote takes inputs .*\(x\)"),
        ("passthrough_within: {keepdim: [0, 1]}", "no numeric attribute 'keepdim'"),
        ("passthrough_within: {dim: [1, 0]}", "the lowest and the highest"),
    ],
)
def test_a_mistake_is_named(tmp_path, op_yaml, words):
    with pytest.raises(OpsmathError, match=words):
        aclnn_sources(operator_with(tmp_path, "Top", "x dim keepdim", op_yaml), "sim")


@pytest.mark.parametrize(
    ("op_type", "names", "status"),
    [("Cumsum", "x dim", "FAILED"), ("Round", "x decimals", "FAILED"), ("ArgMax", "x dim keepdim", "notice")],
)
def test_the_gate_shows_both_signatures(tmp_path, op_type, names, status):
    outcome = verdict(tmp_path, operator_with(tmp_path, op_type, names, ""))
    assert outcome.status == status
    assert re.fullmatch(rf"built-in: aclnn{op_type}\w+\(const aclTensor\* self, .*\nours: .* x, .*", outcome.details)


@pytest.mark.parametrize(
    ("op_type", "names"),
    [
        ("Cumsum", "x dim"),
        ("Round", "x"),
        ("Mul", "x1 x2"),
        ("LogSumExp", "x dims keep_dims"),
        ("Amax", "x keep_dims dims"),
        ("ArgMax", "x dim keep_dims"),
    ],
)
def test_the_gates_advice_can_be_pasted(tmp_path, op_type, names):
    before = operator_with(tmp_path, op_type, names, f"inplace: {op_type in ('Round', 'Mul')}")
    advised = re.search("'(entries: .*?)'", verdict(tmp_path, before).message)[1]
    assert verdict(tmp_path, operator_with(tmp_path, op_type, names, advised)).details == ""


def test_another_name_leaves_the_built_in_alone(tmp_path):
    clashing = operator_with(tmp_path, "Cumsum", "x dim", "")
    advised = re.search("'(entry_name: .*?)'", verdict(tmp_path, clashing).message)[1]
    functions = generated_functions(operator_with(tmp_path, "Cumsum", "x dim", f"{advised}\ninplace: true"))
    assert {"aclnnCustomCumsum", "aclnnInplaceCustomCumsum"} < functions.keys()
    assert replacements(functions) == ()


@pytest.mark.parametrize(
    ("name", "op_type", "entry"),
    [
        ("softplus", "CustomSoftplus", "aclnnCustomSoftplus"),
        ("amax", "Amax", "aclnnCustomAmax"),  # CANN has the function, but no type of that name
        ("cosh", "Cosh", "aclnnCosh"),
    ],
)
def test_genop_takes_a_built_ins_name_only_with_its_signature(tmp_path, name, op_type, entry):
    assert entry in create_operator(tmp_path / name, "unary", "opsmath")
    assert f"OP_ADD({op_type});" in (tmp_path / name / f"op_host/{name}_def.cpp").read_text()
    for file in ("README.md", f"examples/test_aclnn_{name}.cpp"):
        assert f"{entry}GetWorkspaceSize(" in (tmp_path / name / file).read_text()


@pytest.mark.parametrize(
    ("parameters", "status", "exact"),
    [
        ("aclTensor const* self, const Axis dim, struct aclTensor* const out", "notice", True),
        ("const aclTensor* self, long long dim, aclTensor* out", "notice", True),
        ("const aclTensor* x, int64_t dim, const aclTensor* out", "notice", False),
        ("const aclTensor* self, int dim, aclTensor* out", "FAILED", False),
        ("const aclTensor* self, uint64_t dim, aclTensor* out", "FAILED", False),
        ("const aclTensor* self, aclTensor* out, int64_t dim", "FAILED", False),
        ("const aclTensor* self, /* int64_t dim, */ aclTensor* out", "FAILED", False),
    ],
)
def test_types_are_compared_as_the_compiler_sees_them(tmp_path, parameters, status, exact):
    text = f"using Axis = int64_t;\nint aclnnSoftmaxGetWorkspaceSize({parameters}, uint64_t* n, aclOpExecutor** e);"
    functions = resolved_prototypes(cli.write_files(tmp_path, {"own.h": text}) / "own.h")
    outcome = verdict(tmp_path, operator_with(tmp_path, "Softmax", "x dim", ""), functions)
    assert (outcome.status, not outcome.details) == (status, exact)


def test_the_table_is_spelled_as_the_compiler_resolves_it(tmp_path):
    table = {name: list(parameters) for name, parameters in built_in_functions().items()}
    lines = (f"int {name}({', '.join(f'{c_type} {own}' for own, c_type in each)});\n" for name, each in table.items())
    assert resolved_prototypes(cli.write_files(tmp_path, {"all.h": "".join(lines)}) / "all.h") == table


def test_the_build_reads_a_hand_written_definition_each_time(tmp_path):
    results = "uint64_t* workspaceSize, aclOpExecutor** executor"
    first = f'extern "C" int aclnnNegGetWorkspaceSize(const aclTensor* self, aclTensor* out, {results})'
    source = f'#include "aclnn/acl_meta.h"\n{first} {{ return 0; }}\n'
    files = {"op_api/aclnn_neg.h": f"{first};\n", "op_api/aclnn_neg.cpp": source.replace("self,", "self, int extra,")}
    folder = cli.write_files(tiny_operator(tmp_path / "math", "neg"), files)
    for _ in range(2):
        assert "warning: neg: it replaces CANN's built-in aclnnNeg, but the signature" in cli.opsmath(tmp_path).stderr
    cli.write_files(folder, {"op_api/aclnn_neg.cpp": source})
    assert "note: neg: it replaces CANN's built-in aclnnNeg, with the same signature" in cli.opsmath(tmp_path).stderr
