"""--profile and the files that it writes."""

import csv
import dataclasses
import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from html.parser import HTMLParser

import pytest
from benchmarks.floor_schedule import floor_bench

from opsmath.base.paths import ROOT
from opsmath.cases.subject import subject_of
from opsmath.chips import find_chip
from opsmath.profile import device, exports
from opsmath.profile.modelled import trace_case
from opsmath.profile.page import html_page
from opsmath.profile.profile import Profile
from opsmath.profile.report import time_on_device
from opsmath.profile.request import requested_case
from opsmath.profile.summary import Summary
from opsmath.timing.hardware import Hardware
from opsmath.timing.replay import replay
from support.cli import build, opsmath
from support.planted import OPERATORS


def profile(tmp_path, *arguments):
    result = opsmath(ROOT, "--profile", *arguments, f"--json={tmp_path}/new/out.json")
    return result.stdout, json.loads((tmp_path / "new/out.json").read_text())


def test_every_output_agrees_and_says_modelled(tmp_path):
    printed, figures = profile(tmp_path, "--ops=floor", "--dtype=FP16", "--shape=2048,2048", "--chip=Ascend910B2")
    duration = figures["task_duration_us"]
    assert (figures["bytes_read"], figures["bytes_written"], figures["block_dim"]) == (2**23, 2**23, 48)
    assert [point["elements"] for point in figures["sweep"]] == [4**power for power in range(4, 12)]
    assert f"{duration:.2f} µs" in printed
    assert "loop.h:" in printed

    folder = ROOT / "build_out/profile/floor"
    texts = {path.name: path.read_text() for path in folder.iterdir()}
    assert all(
        "Modelled, not measured" in text and "median error is 10%, and 9 in 10 are within 21%" in text
        for text in [printed, *texts.values()]
    )
    (basic,) = csv.DictReader(texts["OpBasicInfo.csv"].splitlines())
    assert (basic["Op Name"], float(basic["Task Duration(us)"])) == ("Floor", pytest.approx(duration))
    pipes = list(csv.DictReader(texts["PipeUtilization.csv"].splitlines()))
    assert [int(row["block_id"]) for row in pipes] == list(range(48))
    assert all(0 < float(row["aiv_vec_ratio"]) < float(row["aiv_mte2_ratio"]) <= 1 for row in pipes)
    bars = [event for event in json.loads(texts["trace.json"])["traceEvents"] if event["ph"] == "X"]
    assert max(bar["ts"] + bar["dur"] for bar in bars) == pytest.approx(duration, abs=0.002)
    assert "http" not in texts["profile.html"]


def test_a_kernel_with_a_finding_is_timed_and_told(tmp_path):
    printed, figures = profile(tmp_path, f"--ops-dir={OPERATORS}", "--ops=careless", "--shape=4,16", "--shape=z=8")
    assert {finding["rule"] for finding in figures["findings"]} == {"global-write-out-of-bounds"}
    assert "[global-write-out-of-bounds] at careless/op_kernel/careless.cpp:" in printed
    assert figures["bytes_written"] == 128


@pytest.mark.parametrize("cycles", [0, 16_500_000])
def test_sleep_takes_its_delay_and_the_launch(tmp_path, cycles):
    hardware = Hardware.of(find_chip("Ascend910B3"))
    _, figures = profile(tmp_path, "--ops=sleep", f"--attr=cycles={cycles}")
    launch = hardware.launch_us + (hardware.core_start_us if cycles else 0)
    assert figures["task_duration_us"] == pytest.approx(cycles / 1650 + launch, abs=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--ops=floor", "--dtype=int32"], "bfloat16"),
        (["--ops=floor", "--shape=3,-1"], "whole numbers"),
        (["--ops=floor", "--shape=z=3"], "x, y"),
        (["--ops=floor", "--shape=3", "--shape=4"], "twice"),
        (["--ops=floor", "--shape=0"], "empty"),
        (["--ops=floor", "--shape=65536,65536"], "limit"),
        (["--ops=sleep", "--attr=cycles=1.5"], "int"),
        (["--json=out.json"], "one operator"),
    ],
)
def test_a_wrong_request_is_explained(arguments, message):
    assert message in opsmath(ROOT, "--profile", *arguments, status=2).stderr


def test_names_from_user_code_stay_text(monkeypatch):
    monkeypatch.setenv("OPSMATH_SIM_CHIP", "Ascend910B3")
    name = '=cmd|"</script><script>alert(1)</script><img src=x>'
    bench = floor_bench()
    launch, _ = trace_case(bench, requested_case(bench.operator, bench.spec, shapes=["64"]), "Ascend910B3")
    launch = dataclasses.replace(launch, operator=name, sites=[site._replace(file=name) for site in launch.sites])
    hostile = Profile(name, False, Summary(replay(launch, Hardware.of(find_chip("Ascend910B3")))))

    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.feed(html_page(hostile))
    assert (tags.count("script"), tags.count("img")) == (1, 0)
    assert next(csv.DictReader(exports.basic_info_csv(hostile).splitlines()))["Op Name"] == f"'{name}"
    assert json.loads(exports.perfetto_trace(hostile))["traceEvents"][-1]["args"]["source"].startswith(name)


def test_timing_with_events_beside_a_built_in(tmp_path):
    """The simulator stands in for the device, and another package's Sleep for the built-in."""
    ours, theirs = build("sleep"), build("floor", "sleep")
    subject = subject_of(ours.built[0], ours.tree)
    case = requested_case(subject.operator, subject.spec, attributes=["cycles=1650000"])
    (tmp_path / "include/aclnnop").mkdir(parents=True)
    (tmp_path / "lib64").mkdir()
    for library in (theirs.toolkit / "lib64").glob("*.so"):
        (tmp_path / "lib64" / library.name).symlink_to(library)
    header = tmp_path / "include/aclnnop/aclnn_sleep.h"
    declaration = "aclnnStatus aclnnSleepGetWorkspaceSize({} cycles, uint64_t* size, aclOpExecutor** executor);"
    header.write_text(declaration.format("const aclIntArray*"))
    assert not device.has_builtin(subject.operator, tmp_path)
    header.write_text(declaration.format("int64_t"))
    (tmp_path / "lib64/libopapi.so").replace(tmp_path / "lib64/libopapi_math.so")
    (tmp_path / "lib64/libopapi_nn.so").symlink_to(theirs.tree / "op_api/lib/libcust_opapi.so")

    def timed():
        """As in the command, from a process that has loaded no operator."""
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            return fresh.submit(time_on_device, subject, case, tmp_path).result()

    figures = json.loads(timed().json)
    assert min(figures["task_duration_us"], figures["builtin_duration_us"]) >= 999

    (tmp_path / "opp/vendors").mkdir(parents=True)
    (tmp_path / "opp/vendors/mine_math").symlink_to(ours.tree)
    report = timed()
    assert json.loads(report.json)["builtin_duration_us"] is None
    assert "mine_math takes its place" in dict(report.figures)["Built-in"]
