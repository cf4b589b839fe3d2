"""torch.ops.<vendor>_math on the simulator: eager, compiled, and under autograd."""

import re
import shutil
import subprocess
import sys

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch._dynamo.testing import CompileCounterWithBackend

import opsmath
from opsmath.base.errors import UsageError
from opsmath.base.paths import ROOT
from opsmath.calling.runtime import CallError, SanitizerWarning
from support.cli import build
from support.planted import FAULTS, OPERATORS


def ramp(*shape, dtype=torch.float32):
    return (torch.arange(torch.Size(shape).numel()).reshape(shape) * 7 % 23 * 0.37 - 4).to(dtype)


def same(actual, expected):
    torch.testing.assert_close(actual, expected, check_stride=False)


def compiled(function, backend="aot_eager", **options):
    """With the number of times that it has been compiled in `.counter.frame_count`."""
    torch.compiler.reset()
    counter = CompileCounterWithBackend(backend)
    result = torch.compile(function, backend=counter, fullgraph=True, **options)
    result.counter = counter
    return result


@pytest.fixture(scope="module")
def planted():
    return opsmath.torch.register(build("careless", "mixer", "triple", ops_dir=OPERATORS).tree)


@pytest.fixture(scope="module")
def mixed():
    built = build("mixed", ops_dir=ROOT / "tests/aclnn/operators", vendor_name="3d-lab")
    assert opsmath.torch.register(built.tree) is torch.ops._3d_lab_math
    return torch.ops._3d_lab_math.mixed


X, ROW = ramp(5, 3).T, ramp(5) + 0.5
CALLS = {
    "arg_max": ((X, 1, True), torch.argmax),
    "ceil": ((X,), torch.ceil),
    "cumsum": ((X, 1), torch.cumsum),
    "floor": ((X,), torch.floor),
    "less": ((X, ROW), torch.less),
    "mat_mul": ((X, X, ROW[:3], False, True), lambda x, weight, bias, *_: torch.nn.functional.linear(x, weight, bias)),
    "maximum": ((X, ROW), torch.maximum),
    "mul": ((X, ROW), torch.mul),
    "reduce_max": ((X, [1], True), torch.amax),
    "reduce_sum": ((X, [1]), torch.sum),
    "round": ((X, 1), lambda x, decimals: torch.round(x, decimals=decimals)),
    "select": ((X > 0, X, ROW), torch.where),
    "sigmoid": ((X,), torch.sigmoid),
    "softmax": ((X, 1), torch.softmax),
    "trunc": ((X,), torch.trunc),
}


@pytest.mark.parametrize("name", CALLS)
def test_opcheck_and_values_in_every_form(package, ops, name):
    arguments, reference = CALLS[name]
    operator, expected = getattr(ops, name), reference(*arguments)
    torch.library.opcheck(operator.default, arguments)
    same(operator(*arguments), expected)

    out = torch.zeros(*expected.shape, 2, dtype=expected.dtype)[..., 1]
    torch.library.opcheck(operator.out, arguments, {"out": out})
    operator(*arguments, out=out)
    same(out, expected)

    assert hasattr(ops, f"{name}_") == package[name].description.contract.inplace
    if inplace := getattr(ops, f"{name}_", None):
        first = arguments[0].clone()
        torch.library.opcheck(inplace.default, (first, *arguments[1:]))
        inplace(first, *arguments[1:])
        same(first, expected)


def test_no_operator_with_tensors_is_left_out(package):
    assert set(CALLS) == {name for name, loaded in package.items() if loaded.description.tensors}


def test_a_model_with_our_softmax_eager_and_compiled(package, ops):
    class Attention(torch.nn.Module):
        def __init__(self, softmax):
            super().__init__()
            torch.manual_seed(0)
            self.project, self.softmax = torch.nn.Linear(8, 24), softmax

        def forward(self, x):
            query, key, value = self.project(x).chunk(3, -1)
            return self.softmax(query @ key.mT / 8**0.5, -1) @ value

    ours, theirs = Attention(ops.softmax), Attention(torch.softmax)
    fast = compiled(ours, "inductor", dynamic=True)
    for x in (ramp(2, 5, 8), ramp(3, 11, 8), ramp(4, 4, 8)):
        same(ours(x), theirs(x))
        package.softmax.launches = ()
        same(fast(x), theirs(x))
        assert [launch.operator for launch in package.softmax.launches] == ["Softmax"]
    assert fast.counter.frame_count == 1


@settings(max_examples=25)
@given(
    st.lists(st.integers(0, 4), max_size=4), st.sampled_from([torch.float32, torch.bfloat16, torch.int64]), st.data()
)
def test_views(ops, shape, dtype, data):
    strides = data.draw(st.lists(st.integers(0, 9), min_size=len(shape), max_size=len(shape)))
    x = ramp(120, dtype=dtype).as_strided(shape, strides, data.draw(st.integers(0, 5)))
    y = ops.floor(x)
    same(y, x.floor())
    assert y.stride() == ops.floor(torch.empty_strided(shape, strides, dtype=dtype, device="meta")).stride()


def test_writing_to_a_view_leaves_the_rest_and_lazy_signs_count(ops):
    x, expected = ramp(4, 6), ramp(4, 6)
    ops.floor_(x[1:, ::2])
    expected[1:, ::2].floor_()
    same(x, expected)
    same(ops.floor(torch.complex(X, X).conj().imag), (-X).floor())


def test_result_dtypes_are_the_same_for_real_and_fake_tensors(ops, shaper):
    halves, integers = ramp(3, 5, dtype=torch.float16), ramp(3, 5, dtype=torch.int32)
    for operator, arguments, expected in [
        (ops.mul, (halves, X), halves * X),
        (ops.sigmoid, (integers,), integers.sigmoid()),
        (ops.reduce_sum, (integers, [1], False, torch.float32), integers.sum(1, dtype=torch.float32)),
        (shaper, (ROW, ROW, "larger", False), torch.ones(5, dtype=torch.int32)),
    ]:
        same(operator(*arguments), expected)
        torch.library.opcheck(operator.default, arguments, test_utils="test_faketensor")


def test_lists_scalars_values_and_several_outputs(planted):
    a, b = torch.tensor([1.0, -2]), torch.tensor([10.0, 20])
    total, positive = planted.mixer([a, b], None, 2, [3, 4], 0.5)
    assert (total.tolist(), positive.tolist()) == ([18, 25], [True, False])
    arguments = [a], b, 1.0, [], 1.0, "subtract", [0, 1, 2], True
    assert planted.mixer(*arguments)[0].tolist() == [6, 19]
    torch.library.opcheck(planted.mixer.default, arguments)
    same(planted.mixer([a], b, 1, [0], 1.0, mode="subtract")[0], a - b)
    function = compiled(lambda x, weight: planted.mixer([x, x], x, weight, [len(x)], gain=1)[0], dynamic=True)
    for x, weight in [(a, 2), (ROW, 3), (ROW, 0.5)]:
        same(function(x, weight), 2 * x * weight + len(x) + x)


def test_an_output_that_is_an_input_and_a_list_of_outputs(mixed):
    def call(x):
        total, y, facts, copies = x + 1, torch.empty_like(x), torch.empty(9), [torch.empty_like(x)]
        mixed(x, None, [x * 2], 3, [100, 200.0], [1000, 77], total, -5, mode_="xy", y=y, facts=facts, copies=copies)
        return y, total, copies[0], facts

    assert mixed.overloads() == ["out"]
    for function in (call, compiled(call)):
        *results, facts = function(ROW)
        same(results, [3 * ROW + 1300, 2 * ROW + 1, 2 * ROW])
        assert facts.tolist() == [-5, 1, 0, 2, ord("y"), 7, 1000.25, 2, 77]


def test_calls_without_a_result_survive_compiling(package, ops):
    def function(x, out):
        ops.sleep(1000)
        ops.floor_(x)
        ops.softmax(x, out=out)

    x, out = ramp(3, 5), torch.zeros(3, 5)
    package.sleep.launches = ()
    compiled(function, "inductor")(x, out)
    same((x, out), (ramp(3, 5).floor(), ramp(3, 5).floor().softmax(-1)))
    assert [launch.operator for launch in package.sleep.launches] == ["Sleep"]


SHAPES = {
    "linear": lambda a, b: (a + b, 2 * b - 1),
    "product": lambda a, b: (a * b,),
    "larger": lambda a, b: (max(a, b),),
    "capped": lambda a, b: (min(a, 100), b),
    "padded": lambda a, b: (-(-a // 8) * 8,),
    "squeezed": lambda a, b: (b,) if a == 1 else (a, b),
}


@pytest.mark.parametrize("rule", SHAPES)
def test_compiled_code_knows_the_shape_at_every_size(shaper, rule):
    function = compiled(lambda a, b: torch.ones(shaper(a[1:], b, rule).shape), dynamic=True)
    for a, b in [(8, 3), (8, 5), (3, 9), (130, 2), (1, 4)]:
        assert function(torch.ones(a + 1), torch.ones(b)).shape == SHAPES[rule](a, b)
    assert function.counter.frame_count == {"linear": 2, "capped": 4, "padded": 4, "squeezed": 4}.get(rule, 5)


def test_a_shape_that_the_trials_miss_is_an_error(shaper):
    function = compiled(lambda a: shaper(a, a, "exception"), "inductor", dynamic=True)
    assert function(torch.ones(5)).shape == (5,)
    with pytest.raises(AssertionError, match="78"):
        function(torch.ones(77))


def test_sizes_that_must_agree_stay_dynamic_together(ops):
    function = compiled(lambda x, y: ops.reduce_sum(ops.mul(x, y), [1]) + 1)
    for rows, columns in [(3, 5), (4, 6), (9, 2), (7, 7), (2, 40)]:
        same(function(ramp(rows, columns), ramp(columns)), ramp(rows, columns) @ ramp(columns) + 1)
    assert function.counter.frame_count == 2
    same(function(ramp(4, 6), ramp(1)), ramp(4, 6).sum(1) * ramp(1) + 1)


def test_export_with_dynamic_and_data_dependent_sizes(ops):
    class Model(torch.nn.Module):
        def forward(self, x):
            return ops.softmax(x[x[:, 0] > 0])

    sizes = {"x": {0: torch.export.Dim("rows"), 1: torch.export.Dim("columns", min=2)}}
    program = torch.export.export(Model(), (ramp(4, 4),), dynamic_shapes=sizes)
    x = ramp(9, 5)
    same(program.module()(x), x[x[:, 0] > 0].softmax(-1))


def test_a_missing_gradient_is_an_error(ops, planted):
    x = ramp(5).requires_grad_()

    def mix(x):
        return planted.mixer([x, ROW], None, 1, [0], 1.0)[0]

    for function in (ops.sigmoid, mix, compiled(mix)):
        loss = (function(x) + x).sum()
        with pytest.raises(RuntimeError, match=r"custom_math::\w+ has no backward formula"):
            loss.backward()
    with pytest.raises(RuntimeError, match="no forward-mode derivative"):
        torch.func.jvp(ops.sigmoid, (ROW,), (ROW,))
    same(torch.func.jvp(lambda x: x * ops.less(X, x), (ROW,), (ROW,))[1], ROW * (X < ROW))


def test_autograd_is_not_deceived_by_writes(ops):
    x = ramp(5).requires_grad_()
    for call in (lambda: ops.floor_(x * 1), lambda: ops.floor(x, out=torch.empty(5))):
        with pytest.raises(RuntimeError, match="none may require a gradient"):
            call()
    for mode in (torch.no_grad, torch.inference_mode):
        loss = (x * x).sum()
        with mode():
            ops.floor_(x)
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            loss.backward()


def test_the_page_and_its_backward_formula(package, ops, monkeypatch):
    """The formula comes after a compilation without it, which PyTorch's cache on disk would give back."""

    def gradient(softmax):
        x = ramp(3, 5).requires_grad_()
        torch.compiler.reset()
        torch.compile(lambda x: softmax(x, 1))(x).backward(X)
        return x.grad

    with pytest.raises(RuntimeError, match="no backward formula"):
        gradient(ops.softmax)
    monkeypatch.setattr(opsmath, "load", lambda: package)
    exec("".join(re.findall(r"(?ms)^```python\n(.*?)^```", (ROOT / "docs/pytorch.md").read_text())), {})
    x = ramp(3, 5).requires_grad_()
    same(gradient(ops.softmax), torch.autograd.grad(x.softmax(1), x, X)[0])
    torch.library.opcheck(ops.softmax.default, (x,))


def test_findings(planted):
    with pytest.raises(CallError, match=r"triple\.cpp:\d+") as caught:
        compiled(lambda x: planted.triple(x, fault=FAULTS["NoEvent"]))(ROW)
    assert caught.value.findings
    with pytest.warns(SanitizerWarning):
        same(planted.triple(ROW, fault=FAULTS["RoundedUpWrite"]), 3 * ROW)


def test_wrong_calls_are_named(ops, planted, shaper):
    for call, error, words in [
        (lambda: ops.floor(X.double()), CallError, "DT_DOUBLE"),
        (lambda: ops.reduce_max(X.double().to("meta")), CallError, "DT_DOUBLE"),
        (lambda: ops.mul(X, ramp(4)), CallError, "do not broadcast"),
        (lambda: ops.floor(X, out=torch.empty(5)), CallError, "out has shape"),
        (lambda: ops.floor_(ROW.expand(2, 5)), CallError, "overlaps itself"),
        (lambda: ops.floor(X.to(torch.float8_e5m2)), CallError, "DT_FLOAT8_E5M2"),
        (lambda: ops.floor(X.to(torch.float8_e5m2fnuz)), TypeError, "float8_e5m2fnuz cannot be passed"),
        (lambda: ops.floor(X.to_sparse()), TypeError, "takes dense tensors"),
        (lambda: ops.mul(X, X.to("meta")), ValueError, "on cpu and meta"),
        (lambda: planted.careless(X, X), RuntimeError, "missing value for argument 'out'"),
        (lambda: shaper(ROW, lambda_=ROW, rule="open"), TypeError, "depends on the data"),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_registering_again(package, ops, tmp_path):
    assert opsmath.torch.register(package) is opsmath.torch.register(str(package.vendor)) is torch.ops.custom_math
    same(ops.floor(X), X.floor())
    twin = shutil.copytree(build("floor", "sleep").tree, tmp_path / "custom_math", symlinks=True)
    with pytest.raises(UsageError, match=r"custom_math::floor is already registered.*--vendor_name"):
        opsmath.torch.register(twin)


def test_torch_is_needed_only_by_register():
    code = f"""import sys; sys.path[:0] = {sys.path!r}
import opsmath, opsmath.calling.package, opsmath.cli.main
assert "torch" not in sys.modules
sys.modules["torch"] = None
opsmath.torch.register()"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert "opsmath[torch]" in result.stderr.splitlines()[-1]
