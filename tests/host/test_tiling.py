"""What tiling sees and what becomes of its results, through aclnn calls of two operators made for it."""

import dataclasses
import re
from pathlib import Path

import numpy as np
import pytest

import opsmath
from opsmath.calling.runtime import CallError
from opsmath.calling.tensor import Tensor
from support.cli import build

XS = [np.full((2, 3), 1.5, np.float32), np.full(7, 2, np.float32), np.array(4, np.float32)]


@pytest.fixture(scope="module")
def package():
    return opsmath.load(build("echo", "keyed", ops_dir=Path(__file__).parent / "operators").tree)


def seen(y):
    return list(y[8 : 8 + int(y[6])])


def test_defaults_lists_and_values_reach_tiling(package):
    y = package.echo(XS, None, [9, -8])
    assert seen(y) == [-3, np.float32(0.1), 1, 4, 5, 0, 1, 9, -8, 6, 7, 1]
    assert list(y[3:6]) == [0, 0, 7.5]


def test_given_attributes_and_an_optional_input(package):
    attributes = {"whole": 2**20, "real": -2.5, "flag": False, "wholes": [7], "reals": [0.5, 8], "flags": [True]}
    y = package.echo(XS[:1], np.ones(1, np.float32), [3], **attributes)
    assert seen(y) == [2**20, -2.5, 0, 7, 0.5, 8, 1, 3, 6]
    assert list(y[3:6]) == [1, 1, 1.5]


def test_tiling_parse_runs_once_for_each_chip(package, monkeypatch):
    answers = []
    for chip in ("Ascend910B3", "Ascend910B1", "Ascend910B3", "Ascend910B1"):
        monkeypatch.setenv("OPSMATH_SIM_CHIP", chip)
        answers.append(list(package.echo(XS, None, [1])[:3]))
    assert [answer[:2] for answer in answers] == [[40, 196352], [48, 196352]] * 2
    assert answers[-1][2] == 2


@pytest.mark.parametrize(
    ("fault", "status", "message"),
    [
        (
            "refuse",
            561002,
            r"refused for reason 42 \(echo.cpp:\d+\)\nEcho: tiling refused .*xs\[0\]: DT_FLOAT \[2, 3\]",
        ),
        ("throw", 561002, "Echo: tiling failed: no such tile"),
        ("device", 561002, r"tiling reads the values of xs\[0\], which are in device memory"),
        ("buffer", 561002, "EchoTiling needs 128 bytes, but SaveToBuffer got 8"),
        ("size", 561002, "data size to 65537 bytes, but the buffer holds 65536"),
        ("no blocks", 561002, "block count to 0; SetBlockDim takes 1 to 65535"),
        ("many blocks", 561002, "block count to 65536"),
        ("workspace", 561002, "looks like a negative number"),
        ("key", 561003, r"tiling chose the key 8, but .* only the keys \[7\]"),
        ("short workspace", 507035, "workspace"),
    ],
)
def test_a_faulty_tiling_is_named(package, fault, status, message):
    with pytest.raises(CallError) as error:
        package.echo(XS, None, [1], fault=fault)
    assert error.value.status == status
    assert re.search(message, error.value.report), error.value.report


@pytest.mark.parametrize(("dtype", "code"), [(np.float32, 0), (np.int16, 6)])
@pytest.mark.parametrize(("mode", "position"), [(11, 1), (12, 2), (21, 4), (40, 6)])
@pytest.mark.parametrize(("size", "large", "tiling_class"), [(5, 0, 1), (16, 1, 2)])
def test_template_keys_tiling_classes_and_initial_values(
    package, dtype, code, mode, position, size, large, tiling_class
):
    y = package.keyed(np.zeros(size, dtype), mode=mode)
    assert list(y) == [np.dtype(dtype).itemsize, mode, large, tiling_class] + [-7] * (size - 4)
    assert package.keyed.launches[0].tiling_key == code | position << 8 | large << 12


@pytest.mark.parametrize(
    ("size", "mode", "message"),
    [
        (8, 13, r"ASCENDC_TPL_UINT_DECL\(mode\) does not declare the value 13"),
        (8, 10, "tiling chose the key 0, but for these dtypes the kernel has only the keys"),
        (4, 11, "none of its 2 tiling classes applies"),
    ],
)
def test_a_call_without_a_key_or_a_class_is_named(package, size, mode, message):
    with pytest.raises(CallError, match=message):
        package.keyed(np.zeros(size, np.float32), mode=mode)


def test_tiling_needs_no_memory(package):
    huge = Tensor.placeholder((2**20, 2**20), "float32")
    package.keyed.prepare(huge, mode=11)
    with pytest.raises(CallError, match="tiling chose the key 4096"):
        package.keyed.prepare(huge, mode=10)


def test_only_device_memory_of_the_right_size_is_launched_on(package):
    host = np.zeros(8, np.float32)
    device = Tensor.upload(package.runtime, host)
    wrong = {
        "x needs 32 bytes, but its address is null": 0,
        "x is not in device memory": host.ctypes.data,
        "x needs 32 bytes, but its allocation has only 28": device.address + 4,
    }
    for message, address in wrong.items():
        with pytest.raises(CallError, match=message):
            package.keyed(dataclasses.replace(device, address=address), mode=11)


def test_empty_outputs_launch_nothing(package):
    assert package.keyed(np.zeros((0, 3), np.float32), mode=11).shape == (0, 3)
    assert package.keyed.launches == ()
