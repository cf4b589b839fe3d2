"""opsmath.load, and operators as functions of NumPy arrays."""

import ctypes
import gc
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import opsmath
from opsmath.base.errors import UsageError
from opsmath.calling.operator import WrongLibraryError
from opsmath.calling.runtime import CallError, SanitizerWarning
from opsmath.calling.tensor import Tensor
from support.cli import build
from support.planted import FAULTS, OPERATORS


@pytest.fixture(scope="module")
def ours():
    return opsmath.load(build("floor", "sleep").tree)


@pytest.fixture(scope="module")
def planted():
    return opsmath.load(build("careless", "mixer", "triple", ops_dir=OPERATORS).tree)


def ramp(shape, dtype=np.float32):
    return (np.arange(np.prod(shape)) * 0.37 - 20).reshape(shape).astype(dtype)


@pytest.mark.parametrize("dtype", [np.float32, np.float16, ml_dtypes.bfloat16, np.int64, ">f4"])
def test_dtypes(ours, dtype):
    x = ramp((5, 70), dtype)
    y = ours.floor(x)
    assert y.dtype.name == x.dtype.name
    assert np.array_equal(y.astype(float), np.floor(x.astype(float)))


@given(arrays.basic_indices((4, 5, 6)), st.permutations(range(3)), st.booleans())
def test_views_on_both_sides(ours, index, axes, inplace):
    index = (*index, ...) if isinstance(index, tuple) and ... not in index else index
    storage = np.ascontiguousarray(ramp((4, 5, 6)).transpose(axes)).transpose(np.argsort(axes))
    target = storage if inplace else np.full((4, 5, 6), 99, np.float32)
    expected, view = target.copy(), target[index]
    expected[index] = np.floor(storage[index])
    assert (ours.floor.inplace(view) if inplace else ours["Floor"](x=storage[index], out=view)) is view
    assert np.array_equal(target, expected)


def test_python_numbers_and_broadcast_views(ours):
    assert ours.floor([[1.5, -1.5]]).tolist() == [[1, -2]]
    assert ours.floor(100000.5) == np.float32(100000)
    assert ours.floor(np.broadcast_to(np.float16(2.5), (2, 2))).tolist() == [[2, 2], [2, 2]]


def test_every_kind_of_parameter(planted):
    a, b = np.array([1, -2], np.float32), np.array([10, 20], np.float32)
    total, positive = planted.mixer([a, b], None, 2, [3, 4], gain=0.5)
    assert (total.tolist(), positive.tolist()) == ([18, 25], [True, False])
    total, _ = planted.mixer([a], bias=b, weight=1, steps=[0], gain=1, mode="subtract", shifts=range(3), negate=True)
    assert total.tolist() == [6, 19]


def test_a_refusal_carries_status_and_report(ours):
    with pytest.raises(CallError) as caught:
        ours.floor(np.zeros(3))
    assert caught.value.status == 161002
    assert "DOUBLE" in caught.value.report.upper() or "float64" in caught.value.report


def test_findings(planted):
    x = ramp((3,))
    with pytest.raises(CallError, match=r"triple\.cpp:\d+") as caught:
        planted.triple(x, fault=FAULTS["NoEvent"])
    assert caught.value.status == 507035
    assert caught.value.findings[0].file.endswith("triple.cpp")
    with pytest.warns(SanitizerWarning, match=r"triple\.cpp:\d+"):
        assert np.array_equal(planted.triple(x, fault=FAULTS["RoundedUpWrite"]), 3 * x)


@pytest.mark.parametrize(
    ("fault", "size", "status", "words"),
    [
        ("TilingCrashes", 65, 561002, r"tiling crashed \(Integer division by zero\).*\[65\]"),
        ("KernelAborts", 8, 507035, r"kernel-crash.*Aborted"),
        (
            "RawWritePastEnd",
            8,
            507035,
            r"(?s)triple.cpp:\d+.*global-write-out-of-bounds.*raw access.*y, bytes \[32, 36\)",
        ),
    ],
)
def test_the_caller_outlives_wild_code(planted, fault, size, status, words):
    x = ramp((size,))
    for _ in range(2):
        with pytest.raises(CallError, match=words) as caught:
            planted.triple(x, fault=FAULTS[fault])
        assert caught.value.status == status
    assert np.array_equal(planted.triple(x), 3 * x)


def test_wrong_calls_are_named(ours, planted):
    x = ramp((2, 2))
    for call, words in [
        (ours.floor, "needs the input 'x'"),
        (lambda: ours.floor(x, 1), "takes 1 inputs"),
        (lambda: ours.floor(x, mode=1), "keyword 'mode'"),
        (lambda: ours.floor(np.array(["a"])), "arrays of str"),
        (lambda: ours.floor(x, out=[0]), "writeable"),
        (lambda: ours.floor.inplace(np.broadcast_to(x, (2, 2))), "writeable"),
        (ours.sleep, "'cycles' is required"),
        (lambda: ours.sleep(cycles=1.5), "of type int"),
        (lambda: ours.sleep(cycles=2**64), "of type int"),
        (lambda: planted.careless(x.astype("f2"), x.astype("f2")), "no infershape"),
    ]:
        with pytest.raises(TypeError, match=words):
            call()
    with pytest.raises(AttributeError, match="it has floor, sleep"):
        ours.ceil  # noqa: B018


def test_the_answer_comes_from_the_package_that_was_asked(ours, tmp_path):
    shutil.copytree(ours.vendor, tmp_path / "安 装" / "vendors" / "twin_math", symlinks=True)
    twin = opsmath.load(tmp_path / "安 装")
    for package in (twin, ours, twin):
        assert package.floor([2.5]) == 2
        assert [launch.origin for launch in package.floor.launches] == [str(package.vendor)]
    twin.floor.library = ours.floor.library
    with pytest.raises(WrongLibraryError, match="aclnnFloor"):
        twin.floor([2.5])
    (twin.vendor / "op_api" / "lib" / "libcust_opapi.so").touch()
    with pytest.raises(UsageError, match="start Python again"):
        opsmath.load(twin.vendor)


def test_a_package_for_another_version_of_the_simulator_is_refused_beside_ours(ours, tmp_path):
    older = shutil.copytree(ours.vendor, tmp_path / "older_math", ignore=shutil.ignore_patterns("simulator"))
    shutil.copytree(ours.vendor / "simulator/lib64", older / "simulator/lib64")
    with pytest.raises(UsageError, match="build the older package again"):
        opsmath.load(older)


def test_device_tensors_events_and_tiling_alone(ours):
    x = Tensor.upload(ours.runtime, ramp((300,)))
    y = Tensor.empty(ours.runtime, x.shape, x.dtype)
    stream = ours.runtime.stream
    start = stream.record()
    ours.sleep.prepare(cycles=1_650_000).launch()
    ours.floor.prepare(x, out=y).launch()
    assert stream.record().seconds_since(start) >= 0.00099
    stream.synchronize()
    assert np.array_equal(y.download(), np.floor(ramp((300,))))
    assert ours.floor.prepare(Tensor.placeholder((2**20, 2**20), "bfloat16")).workspace_bytes < 2**30


def test_threads(ours):
    with ThreadPoolExecutor(4) as pool:
        assert [y.item() for y in pool.map(ours.floor, np.arange(40, dtype=np.float32) + 0.5)] == list(range(40))


def test_device_memory_is_given_back(ours):
    def free_bytes():
        gc.collect()
        free, total = ctypes.c_size_t(), ctypes.c_size_t()
        library = ctypes.CDLL(str(ours.runtime.folder / "libascendcl.so"))
        assert library.aclrtGetMemInfo(1, ctypes.byref(free), ctypes.byref(total)) == 0
        return free.value

    ours.floor([0.0])
    before = free_bytes()
    ours.floor(ramp((9, 9))[::-2])
    ours.floor.prepare(ramp((9,)))
    with pytest.raises(CallError):
        ours.floor(ramp((9,)), out=ramp((8,)))
    assert free_bytes() == before


def test_the_last_build(tmp_path, monkeypatch):
    tree = build("sleep", workspace=tmp_path).tree
    monkeypatch.chdir(tmp_path)
    assert opsmath.load().vendor == tree
    assert opsmath.load().sleep(cycles=0) is None


def test_a_folder_without_a_package(tmp_path):
    with pytest.raises(UsageError, match="holds no package"):
        opsmath.load(tmp_path)


def test_the_command_line_starts_without_numpy():
    code = f"import sys; sys.path[:0] = {sys.path!r}; import opsmath.cli.main; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
