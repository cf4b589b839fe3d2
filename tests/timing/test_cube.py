"""The model of cube cores and of mixed launches, against times worked out by hand and against mended twins."""

import csv
import io
import itertools
import json
import linecache
import re
from pathlib import Path

import numpy as np
import pytest
from benchmarks.schedules import aligned_memory
from benchmarks.schedules.cube import read_rows, trace_row
from hypothesis import given, settings
from hypothesis import strategies as st

from opsmath.chips import find_chip
from opsmath.direct import Tensor, compile_kernels
from opsmath.profile import exports
from opsmath.profile.page import html_page
from opsmath.profile.profile import Profile
from opsmath.profile.summary import Summary
from opsmath.profile.terminal import details_of
from opsmath.timing.accuracy import CUBE_ERROR
from opsmath.timing.hardware import Hardware
from opsmath.timing.records import Mend
from opsmath.timing.replay import replay
from opsmath.trace import Manner, Role, tracing

HARDWARE = Hardware.of(find_chip("Ascend910B3"))
CUBE, MHZ = HARDWARE.cube, 1800
START = HARDWARE.launch_us + HARDWARE.core_start_us
PRODUCT = 8 * 8 * 4 + CUBE.product_start_cycles  # 128 x 128 x 64 halves


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("cube_kernels.cpp"), chip=HARDWARE.chip)


def summarise(kernels, name, *arguments, blocks=1, warm=False, manner=Manner.REHEARSED):
    with tracing(kernels.simulator.lib, manner) as launches:
        kernels.run(name, *arguments, blocks=blocks)
    return Summary(replay(launches[0], HARDWARE, warm))


def pipeline(kernels, tiles=8, steps=8, panel=4, buffers=2, unit_flag=1, slots=0, passes=0, blocks=20, **options):
    a, c = Tensor(aligned_memory(blocks * 128 * steps * 128), Role.INPUT), aligned_memory(blocks * tiles * 65536)
    arguments = a, c, tiles, steps, panel, buffers, unit_flag, *((slots, passes) if slots else ())
    return Profile(
        "", False, summarise(kernels, "mixed" if slots else "pipeline", *arguments, blocks=blocks, **options)
    )


def comment_at(place):
    return linecache.getline(place.file, place.line).partition("// ")[2].strip()


def cycles(summary):
    return (summary.duration - START) * MHZ


def busy(summary, pipe, core=0):
    return summary.busy[core, summary.pipes.index(pipe)] * MHZ


@pytest.mark.parametrize(
    ("kind", "name", "depth_each_cycle"), [(0, "half", 16), (1, "int8_t", 32), (2, "float", 4), (3, "HF32", 8)]
)
def test_the_cube_has_the_manuals_rate_for_each_type(kernels, kind, name, depth_each_cycle):
    summary = summarise(kernels, "products", kind, 100, 128, 64, 0)
    each = 8 * 8 * 64 / depth_each_cycle + CUBE.product_start_cycles
    assert cycles(summary) == pytest.approx(HARDWARE.issue_cycles + 100 * each + CUBE.product_latency_cycles, abs=1.5)
    operations = summary.operations
    assert (operations.count, operations.dtypes) == (100 * 2 * 128 * 128 * 64, (name,))
    assert operations.fields()["peak_tops"] == pytest.approx(2 * 16 * 16 * depth_each_cycle * 20 * 1.8e9 / 1e12)


def test_a_barrier_exposes_the_latency_of_each_product(kernels):
    free, barred = (summarise(kernels, "products", 0, 100, 128, 64, barriers) for barriers in (0, 1))
    assert cycles(barred) - cycles(free) == pytest.approx(99 * CUBE.product_latency_cycles)


def test_padding_takes_time_and_is_no_work(kernels):
    whole, ragged = (
        summarise(kernels, "products", 0, 500, side, depth, 0, blocks=20) for side, depth in ((128, 64), (113, 49))
    )
    assert ragged.duration == whole.duration
    assert ragged.operations.fraction / whole.operations.fraction == pytest.approx(113 * 113 * 49 / (128 * 128 * 64))
    told = [Profile("", False, each).bottleneck for each in (whole, ragged)]
    assert [(each.kind, "padding" in each.sentence) for each in told] == [("cube", False), ("cube", True)]


@pytest.mark.parametrize(("into_b", "bytes_each_cycle"), [(0, 256), (1, 128)])
def test_loads_have_the_manuals_rates(kernels, into_b, bytes_each_cycle):
    each = 16384 / bytes_each_cycle + CUBE.load_start_cycles
    summary = summarise(kernels, "loads", 50, into_b)
    assert busy(summary, "mte1") == pytest.approx(50 * each + CUBE.load_latency_cycles)
    assert summary.operations is None


def test_one_tile_goes_through_each_pipe_in_turn(kernels):
    def one_tile(unit_flag):
        return cycles(pipeline(kernels, 1, 1, 1, 1, unit_flag, blocks=1, warm=True).summary)

    read = 16384 / CUBE.read_bytes_per_cycle + 128 * CUBE.row_cycles + HARDWARE.l2_read_latency_us * MHZ
    loads = 64 + 128 + 2 * CUBE.load_start_cycles + CUBE.load_latency_cycles
    product = PRODUCT + CUBE.product_latency_cycles
    drain = (65536 / 187e3 + HARDWARE.write_latency_us) * MHZ
    assert one_tile(0) == pytest.approx(HARDWARE.issue_cycles + read + loads + product + drain)
    assert one_tile(1) == pytest.approx(one_tile(0) - product)


def test_with_the_unit_flag_the_next_product_ends_with_the_drain(kernels):
    def each_tile(unit_flag):
        few, many = (summarise(kernels, "drains", aligned_memory(1 << 19), tiles, 8, unit_flag) for tiles in (4, 8))
        return (cycles(many) - cycles(few)) / 4

    drain = (65536 / 187e3 + HARDWARE.write_latency_us) * MHZ
    assert each_tile(0) == pytest.approx(8 * PRODUCT + CUBE.product_latency_cycles + drain)
    # The last product of a tile and the first of the next overlap the drain.
    assert each_tile(1) == pytest.approx(6 * PRODUCT + CUBE.product_latency_cycles + drain)


def test_a_flag_between_cores_follows_its_own_pipe_and_block(kernels):
    def ends(*options):
        summary = summarise(kernels, "relay", 100, 50, *options, blocks=2)
        return (summary.timeline.blocks["end"].reshape(2, 3) - summary.timeline.blocks["start"][::3, None]) * MHZ

    fixed, sums = HARDWARE.core_start_us * MHZ + HARDWARE.issue_cycles, 50 * (128 + HARDWARE.vector_start_cycles)
    cubes = fixed + np.array([[100], [200]]) * PRODUCT + CUBE.product_latency_cycles
    after_signal = HARDWARE.sync_all_us * MHZ + HARDWARE.issue_cycles + np.array([sums, 2 * sums])
    assert ends(0, 0) == pytest.approx(np.hstack([cubes, cubes + after_signal]), abs=5)
    issued = fixed + np.array([[99], [199]]) * HARDWARE.issue_cycles
    assert ends(1, 0)[:, 1:] == pytest.approx(issued + after_signal, abs=5)
    assert ends(0, 1)[:, 1:] == pytest.approx(np.tile(cubes[1] + after_signal, (2, 1)), abs=25)


def test_more_blocks_than_cube_cores_take_turns(kernels):
    filled, one_more = (pipeline(kernels, blocks=blocks, warm=True).summary for blocks in (20, 21))
    assert 1.7 < cycles(one_more) / cycles(filled) < 2.1


def served(kernels, base, clients):
    a, c, workspace = Tensor(aligned_memory(1 << 18), Role.INPUT), aligned_memory(1 << 19), aligned_memory(16 << 20)
    return Profile("", True, summarise(kernels, "served", a, c, workspace, base, clients, warm=True))


def test_the_clients_of_a_matmul_queue_for_their_server(kernels):
    one, two = (served(kernels, 128, clients).summary for clients in (1, 2))
    assert two.operations.count == 2 * one.operations.count == 2 * 2 * 256 * 256 * 512
    assert cycles(one) > 2 * HARDWARE.sync_all_us * MHZ + 32 * PRODUCT
    ends = two.timeline.blocks["end"][1:]
    assert abs(ends[1] - ends[0]) * MHZ > 32 * PRODUCT


def test_small_base_blocks_are_held_up_by_the_scalar_work_of_matmul(kernels):
    small, large = served(kernels, 32, 1), served(kernels, 128, 1)
    assert busy(small.summary, "aic_scalar") > 8 * 8 * 8 * CUBE.api_product_cycles > 0.5 * cycles(small.summary)
    [cause] = [cause for cause in small.causes if cause.kind == "small base blocks"]
    assert comment_at(cause) == "the call"
    assert 0.5 < cause.saving_us / (small.summary.duration - large.summary.duration) < 1


# The kind, the comments of the lines that may be blamed, the faulty kernel, and what mends it.
TWINS = [
    ("no double buffering", "the panel, the operands", {"buffers": 1}, {"buffers": 2}),
    ("short rows", "the read", {"panel": 1}, {"panel": 4}),
    ("cores take turns", "the turn", {"slots": 1, "passes": 12}, {"slots": 2}),
    ("idle cores", "the read, the product", {"blocks": 5, "tiles": 32}, {"blocks": 20, "tiles": 8}),
]


@pytest.mark.parametrize(("kind", "blamed", "faulty", "mend"), TWINS, ids=[twin[0] for twin in TWINS])
def test_the_saving_is_near_that_of_the_twin(kernels, kind, blamed, faulty, mend):
    before, after = (pipeline(kernels, **each, warm=True) for each in (faulty, faulty | mend))
    [cause] = [cause for cause in before.causes if cause.kind == kind]
    assert comment_at(cause) in blamed.split(", ")
    assert cause.saving_us == pytest.approx(before.summary.duration - after.summary.duration, rel=0.25)
    assert "UB" not in cause.sentence
    assert all(other.saving_us < cause.saving_us / 4 for other in after.causes if other.kind == kind)


def test_a_slot_that_the_cube_fills_again_is_no_repeated_read(kernels):
    timeline = pipeline(kernels, slots=2, passes=1).summary.timeline
    relief = timeline.priced(Mend.REREADS)[0]["relief"].sum(axis=1)
    assert {
        comment_at(site) for site, bytes_spared in zip(timeline.launch.sites, relief, strict=False) if bytes_spared
    } == {"the read"}


@settings(max_examples=15)
@given(st.integers(1, 4), st.sampled_from([1, 2, 4]), st.integers(1, 2), st.booleans(), st.integers(0, 3), st.data())
def test_nothing_beats_the_hardware(kernels, tiles, panel, buffers, unit_flag, slots, data):
    blocks = data.draw(st.integers(1, 20 if slots else 45))
    profile = pipeline(kernels, tiles, 4, panel, buffers, unit_flag, slots, 2, blocks)
    summary = profile.summary
    assert summary.operations.count == blocks * tiles * 4 * 2 * 128 * 128 * 64
    assert summary.duration > max(summary.roofline, -(-blocks // 20) * tiles * 4 * 256 / MHZ)
    assert all(0 <= share <= 1 for share in summary.shares.values())
    assert all(a.end <= b.start for a, b in itertools.pairwise(profile.spans) if (a.core, a.pipe) == (b.core, b.pipe))


@pytest.fixture(scope="module")
def mixed(kernels):
    return pipeline(kernels, tiles=3, slots=2, passes=40, blocks=2, manner=Manner.CHECKED)


def test_a_rehearsal_takes_the_time_of_a_checked_run(kernels, mixed):
    assert pipeline(kernels, tiles=3, slots=2, passes=40, blocks=2).summary.duration == mixed.summary.duration


def test_the_text_shows_both_kinds_of_core(mixed):
    figures = dict(mixed.figures())
    assert re.fullmatch(r"scalar \d+%, cube \d+%, mte1 \d+%, mte2 \d+%, mte3 0%, fix \d+%", figures["Pipes, cube"])
    assert re.fullmatch(r"scalar \d+%, vector \d+%, mte2 \d+%, mte3 0%", figures["Pipes, vector"])
    assert figures["Balance"].endswith("2 blocks on 20 cube and 40 vector cores")
    assert "of the peak for half" in figures["Cube"]
    assert "of 294.9 TOP/s" in figures["Cube"]
    assert re.search(r"count +aic_scalar +aic_cube +aic_mte1 +aic_mte2 +aic_fix +aiv_scalar", details_of(mixed))
    lines = {comment_at(cost): cost for cost in mixed.lines}
    assert lines["the sum"].busy_us["aiv_vector"] == pytest.approx(3 * 40 * (128 + 23) / MHZ)
    assert lines["the product"].instructions == 2 * 3 * 8
    assert ("aiv_scalar", "aic_fix") in {(wait.pipe, wait.for_pipe) for cost in mixed.lines for wait in cost.waits}


def test_the_exports_show_both_kinds_of_core(mixed):
    fields = json.loads(exports.summary_json(mixed))
    assert (fields["block_dim"], fields["model_accuracy"]) == (2, CUBE_ERROR)
    assert fields["cube"]["peak_fraction"] == pytest.approx(2 * 3 * 8 * 256 / 20 / MHZ / fields["task_duration_us"])
    [info] = csv.DictReader(io.StringIO(exports.basic_info_csv(mixed)))
    assert (info["Op Type"], info["Block Dim"], info["Mix Block Dim"]) == ("mix", "2", "4")
    rows = list(csv.DictReader(io.StringIO(exports.pipe_utilization_csv(mixed))))
    assert [row["sub_block_id"] for row in rows] == ["cube0", "vector0", "vector1"] * 2
    assert [row["aic_fixpipe_time(us)"] == "NA" for row in rows] == [False, True, True] * 2
    events = json.loads(exports.perfetto_trace(mixed))["traceEvents"]
    threads = {(each["pid"], each["tid"]): each["args"]["name"] for each in events if each["name"] == "thread_name"}
    assert {threads[each["pid"], each["tid"]] for each in events if each["name"] == "Mmad"} == {"aic_cube"}
    page = html_page(mixed)
    data = json.loads(re.search(r"const data = (.*);", page)[1])
    assert [name for name, _ in data["cores"][:3]] == ["block 0 cube0", "block 0 vector0", "block 0 vector1"]
    assert len(data["lanes"]) == sum(len(pipes) for _, pipes in data["cores"]) == 2 * (5 + 2 * 3)
    assert '<svg id="roofline"' in page


def test_published_timings_that_were_held_out_are_met(monkeypatch):
    monkeypatch.setenv("OPSMATH_SIM_CHIP", "")  # restores what the benchmark sets
    cheap = {("Copies into L1", "case 2"), ("Copies into L1", "case 4"), ("Product with Gelu", "scenario 1")}
    rows = [row for row in read_rows() if (row.family, row.case) in cheap and not row.calibrates]
    assert len(rows) == 3
    for row in rows:
        assert row.modelled(trace_row(row), {})["duration"] == pytest.approx(row.measured["duration"], rel=0.06)
