"""op.yaml, as people write it and get it wrong."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opsmath.base.dtypes import BY_NAME
from opsmath.base.errors import UsageError
from opsmath.cases.spec import Example, Spec, read_spec
from opsmath.operator.contract import read_contract
from opsmath.operator.model import Attribute, Contract, Operator, Parameter

SAMPLE = """\
# 向下取整
inplace: true
passthrough: [int8]
reference: numpy.floor
tolerance: {float32: 2, float16: 0.5}
absolute_tolerance: 1e-6
ranges:
  x: [-1e3, .inf]
attributes:
  mode: [fast, "7"]
  axes: [[0], [0, -1]]
examples:
  - shapes: {x: [2, 3]}
    attributes: {mode: slow}
"""
X, Y = (Parameter(name, "required", (BY_NAME["float32"],), ("ND",)) for name in "xy")
ATTRIBUTES = Attribute("mode", "string", True), Attribute("axes", "list_int", True)
OPERATOR = Operator("sample", "Sample", (X,), (Y,), ATTRIBUTES, ("ascend910b",))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("settings") / "op.yaml"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_contract(path.parent, OPERATOR), read_spec(path, OPERATOR)

    return read


@pytest.mark.parametrize(
    "content",
    [
        SAMPLE,
        SAMPLE.replace("\n", "\r\n").encode("utf-8-sig"),
        SAMPLE.encode("utf-16"),
        SAMPLE.partition("\n")[2].encode("utf-16-le"),
        f"# 向下取整\n{SAMPLE}".encode("gbk"),
        SAMPLE.replace("inplace: true", "InPlace: YES").replace("int8", "INT8"),
        SAMPLE.replace(" ", "\N{NO-BREAK SPACE}"),
        "---\n" + SAMPLE.replace("\n", "  \n\n"),
    ],
    ids=["clean", "windows", "utf-16", "no-bom", "gbk", "letter-case", "pasted", "blank-lines"],
)
def test_sample(read, content):
    contract, spec = read(content)
    assert contract == Contract(inplace=True, passthrough=(BY_NAME["int8"],), trusts_infershape=True)
    assert spec == Spec(
        reference="numpy.floor",
        tolerance={"float32": 2, "float16": 0.5},
        absolute_tolerance=dict.fromkeys(BY_NAME, 1e-6),
        ranges={"x": (-1000, float("inf"))},
        attributes={"mode": ("fast", "7"), "axes": ((0,), (0, -1))},
        examples=(Example(shapes={"x": (2, 3)}, attributes={"mode": "slow"}),),
    )


@pytest.mark.parametrize("content", ["", "# nothing\n", "---\n"])
def test_an_empty_file_gives_the_defaults(read, content):
    assert read(content) == (Contract(trusts_infershape=True), Spec())


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        ("inplace: true\ntolerence: 0", 2, "did you mean 'tolerance'"),
        ("inplace: true\n\ninplace: false", 3, "repeated; it is on line 1"),
        ("ranges:\n  x: [0, 1]\n  x: [0, 2]", 3, "repeated"),
        ("\ninplace: maybe", 2, "true or false"),
        ("tolerance: -1", 1, "0 or more"),
        ("tolerance:\n  half: 1", 2, "unknown key 'half'"),
        ("passthrough:\n- int8\n- int9", 3, "unknown dtype 'int9'"),
        ("reference: floor", 1, "module.function"),
        ("reference:", 1, "not nothing"),
        ("ranges: {x: [2, 1]}", 1, "[lowest, highest]"),
        ("ranges:\n  x: [0, 1]\n  z: [0, 1]", 3, "no input or numeric attribute 'z'; it has x"),
        ("attributes:\n  cycles: [1]", 2, "no attribute 'cycles'"),
        ("attributes:\n  axes: [0, 1]", 2, "list of lists"),
        ("examples:\n- shapes: {x: [1]}\n- shapes: {w: [1]}", 3, "no input or output 'w'"),
        ("examples:\n- shapes: {x: [1.5]}", 2, "dimensions"),
        ("values: {x: [[1], [1, 2]]}", 1, "differ in length"),
        ("values: {x: &a [*a]}", 1, "nested"),
        ("derive_shapes: false", 1, "add 'examples'"),
        ("shapes: {x: [..., n, ...]}", 1, "at most one ..."),
        ("shapes: {x: [n + 1]}", 1, "lengths, names and one ..."),
        ("shapes:\n  w: [n]", 2, "no input or output 'w'"),
        ("shapes: {x: [[n], [m]]}", 1, "one tensor"),
        ("ranks: [1]\nshapes: {x: [..., m, n]}", 2, "ranks [1]"),
        ("shapes: {x: [m, k]}\ntransposes: {x: axes}", 2, "no bool attribute 'axes'"),
        ("transposes:\n  w: flag", 2, "no input 'w'"),
        ("indexes:\n  x: {into: x}", 2, "cannot index"),
        ("indexes:\n  x: {axis: 0}", 2, "what it indexes"),
        ("indexes:\n  x: {into: y, axis: 8}", 2, "from -8 to 7"),
        ("refused:\n- attributes: {axes: 1}", 2, "of type list_int"),
        ("refused:\n- dtypes: {w: int8}", 2, "no input or output 'w'"),
        ("unreachable_keys:\n  fast: unused", 2, "no tiling key"),
        ("unreachable_keys:\n  7:", 2, "the reason"),
        ("ranges:\n\tx: [0, 1]", 2, "not tabs"),
        ("inplace\N{FULLWIDTH COLON}true", 1, "ASCII"),
        ("inplace: true\n\x1a", 2, "U+001A"),
    ],
)
def test_a_mistake_names_its_line(read, content, line, words):
    with pytest.raises(UsageError, match=rf"op\.yaml:{line}: ") as caught:
        read(content)
    assert words in str(caught.value)


def test_aliases_cannot_blow_up(read):
    levels = "".join(f"  a{n}: &a{n} [{f'*a{n - 1}, ' * 30}]\n" for n in range(1, 7))
    with pytest.raises(UsageError, match="limit"):
        read("values:\n  a0: &a0 [1]\n" + levels)


@given(st.data())
def test_a_damaged_file_is_read_or_refused(read, data):
    start = data.draw(st.integers(0, len(SAMPLE)))
    damaged = SAMPLE[:start] + data.draw(st.text("[]{}:,-&*!\n x1", max_size=4)) + SAMPLE[start + 2 :]
    try:
        assert isinstance(read(damaged)[1], Spec)
    except UsageError as error:
        assert "op.yaml:" in str(error)


@given(
    st.text("向下取整模式 算子输入的é", min_size=4, max_size=9),
    st.sampled_from(["utf-8", "utf-8-sig", "gbk", "utf-16"]),
)
def test_a_value_reads_the_same_in_each_encoding(read, text, encoding):
    content = f'# 属性的取值\nattributes: {{mode: "{text}"}}'
    assert read(content.encode(encoding))[1].attributes == {"mode": (text,)}
