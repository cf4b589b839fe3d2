"""The rules of sim/core/rules.h, the report, and the settings of a launch."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from opsmath.base.paths import ROOT
from opsmath.direct import compile_kernels

SOURCE = Path(__file__).with_name("faults.cpp")
CASES = re.findall(r"KERNEL (\w+)\((?:volatile )?bool bad", SOURCE.read_text())
WARNINGS = {"debug-assertion-failed", "idle-pipe", "borrowed-queue", "tensor-leak"}


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(SOURCE)


def rule_of(case):
    return case.partition("__")[0].replace("_", "-")


def launch(kernels, case, bad, blocks=2):
    return kernels.launch(case, bad, np.zeros(512, np.int32), np.ones(512, np.int32), blocks=blocks)


@pytest.mark.parametrize("case", CASES)
def test_a_fault_is_blamed_on_its_line(kernels, case, monkeypatch):
    if rule_of(case) == "time-limit":
        monkeypatch.setenv("OPSMATH_SIM_TIME_LIMIT", "0.2")
    run = launch(kernels, case, True)
    (finding,) = run.findings
    assert (finding.rule, finding.core) == (rule_of(case), 0) or finding.rule == rule_of(case) == "time-limit"
    assert finding.source.endswith("// blamed")
    assert not finding.other_line or finding.other_source.endswith("// other")
    assert run.failed == (finding.rule not in WARNINGS)


@pytest.mark.parametrize("case", CASES)
def test_its_twin_is_silent(kernels, case):
    run = launch(kernels, case, False)
    assert (run.failed, run.report) == (False, "")


def test_every_rule_has_a_kernel():
    rules = set(re.findall(r'Rule \w+ =\s*(?:\{|GoingOn\()\s*"([\w-]+)"', (ROOT / "sim/core/rules.h").read_text()))
    in_other_files = {"list-index-out-of-range", "wrong-memory", "wrong-core", "signed-overflow"}
    assert rules == {rule_of(case) for case in CASES} | in_other_files


def test_the_report_folds_repeats_and_goes_to_standard_error_and_the_journal(kernels, capfd, monkeypatch, tmp_path):
    journal = tmp_path / "日志 1.jsonl"
    monkeypatch.setenv("OPSMATH_SIM_JOURNAL", str(journal))
    run = launch(kernels, "double_free", True, blocks=40)
    finding = run.findings[0]
    heading, blame, place, other, remedy = run.report.splitlines()
    assert heading == "opsmath: double_free failed on the simulated Ascend910B3 (40 blocks, tiling key 0)"
    assert blame == f"{SOURCE}:{finding.line}: error: [double-free] FreeTensor of a tensor that is already free"
    assert re.fullmatch(r"    core 0, VECIN buffer 0 of faults.cpp:\d+; 40 times on 40 cores", place)
    assert other == f"    other line: {SOURCE}:{finding.other_line}"
    assert remedy == "    remedy: call FreeTensor once for each AllocTensor"
    assert capfd.readouterr().err == run.report
    record = json.loads(journal.read_text())
    assert (record["operator"], record["failed"], record["findings"][0]["count"]) == ("double_free", True, 40)


def test_a_core_can_go_on_past_a_buffer_without_memory_that_it_does_not_use(kernels, monkeypatch):
    monkeypatch.setenv("OPSMATH_SIM_ON_ERROR", "continue")
    reached = np.zeros(16, np.int32)
    run = kernels.launch("buffer_not_initialized", True, reached, blocks=1)
    assert (run.rules, reached[0]) == (["buffer-not-initialized"], 1)


@pytest.mark.parametrize("misuse", range(4), ids=["none", "buffer", "scratch", "stack"])
def test_the_older_of_two_pipes_may_give_out_memory_while_the_newer_gives_none(kernels, misuse):
    run = kernels.launch("buffers_from_the_older_pipe", misuse)
    assert (run.failed, run.rules) == ((True, ["second-pipe", "idle-pipe"]) if misuse else (False, ["idle-pipe"]))


def test_sync_all_on_more_blocks_than_cores_is_a_deadlock(kernels):
    assert not launch(kernels, "deadlock", False, blocks=40).failed
    assert "41 blocks were launched" in launch(kernels, "deadlock", False, blocks=41).report


@pytest.mark.parametrize(("on_error", "stored"), [("stop", [0] * 8), ("Continue", list(range(16, 24)))])
def test_stray_bytes_reach_neither_the_next_buffer_nor_the_host(kernels, monkeypatch, on_error, stored):
    monkeypatch.setenv("OPSMATH_SIM_ON_ERROR", on_error)
    memory = np.zeros(24, np.int32)
    run = kernels.launch("overrun", np.arange(32, dtype=np.int32), memory[8:16])
    assert memory.tolist() == [*[0] * 8, *stored, *[0] * 8]
    assert (run.failed, len(run.findings)) == ((True, 1) if on_error == "stop" else (False, 2))


@pytest.mark.parametrize("case", ["deque_empty", "deadlock", "kernel_crash", "assertion_failed"])
def test_a_kernel_that_cannot_go_on_fails_even_when_told_to_continue(kernels, monkeypatch, case):
    monkeypatch.setenv("OPSMATH_SIM_ON_ERROR", "continue")
    assert launch(kernels, case, True).failed


@pytest.mark.parametrize(
    ("variable", "value"), [("THREADS", "0"), ("TIME_LIMIT", "soon"), ("ON_ERROR", "ignore"), ("CHIP", "Ascend310")]
)
def test_a_wrong_setting_is_refused_by_name(kernels, monkeypatch, variable, value):
    monkeypatch.setenv(f"OPSMATH_SIM_{variable}", value)
    run = launch(kernels, "deadlock", False)
    assert run.failed
    assert f"OPSMATH_SIM_{variable} is '{value}'" in run.report
