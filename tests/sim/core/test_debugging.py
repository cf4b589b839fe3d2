"""Printing, time stamps and assertions."""

import re
from pathlib import Path

import numpy as np
import pytest

from opsmath.direct import compile_kernels


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("debugging.cpp"))


def test_printf_in_capitals(kernels, capfd):
    kernels.run("print_in_capitals")
    assert capfd.readouterr().out == "-3, 1.5 and text\n"


def test_a_pointer_is_dumped_as_its_tensor_is(kernels, capfd):
    x, texts = np.arange(700, 716, dtype=np.int32), []
    for way in range(3):
        kernels.run("dump_both", x, way)
        texts.append(re.sub(r"addr=\w+", "", capfd.readouterr().out))
    assert re.findall(r"\b7\d\d\b", texts[0]) == list(map(str, x))
    assert texts == texts[:1] * 3


def test_a_time_stamp_prints_its_label_and_the_clock(kernels, capfd):
    clock = np.zeros(2, np.int64)
    kernels.run("stamp", clock)
    stamps = re.findall(r"descId is (\d+),.* timeStamp is (\d+)", capfd.readouterr().out)
    labels, times = np.array(stamps, np.int64).T
    assert labels.tolist() == [65577, 11]
    assert clock[0] <= times[0] <= times[1] <= clock[1]


def test_a_failed_assertion_stops_the_core_with_its_message(kernels):
    reached = np.zeros(1, np.int32)
    run = kernels.launch("assert_small", reached, 10)
    assert (run.failed, run.rules, reached[0]) == (True, ["assertion-failed"], 0)
    assert run.findings[0].what == "value < 10 is false: the value is 10"
    kernels.run("assert_small", reached, 9)
    assert reached[0] == 1


@pytest.mark.parametrize(("value", "broken"), [(9, []), (10, [10]), (20, [10, 20])])
def test_what_a_device_build_drops_only_warns_and_runs_no_code(kernels, capfd, value, broken):
    reached = np.zeros(1, np.int32)
    run = kernels.launch("debug_assert_small", reached, value)
    found = [(finding.rule, finding.what) for finding in run.findings]
    assert found == [("debug-assertion-failed", f"value < {limit} is false") for limit in broken]
    assert (run.failed, reached[0], capfd.readouterr().out) == (False, 1, "")
