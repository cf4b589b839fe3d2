"""Each cause, on a faulty kernel and its mended twin. The saving that is foretold must be near the twin's."""

import linecache
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import numpy as np
import pytest

from opsmath.chips import find_chip
from opsmath.direct import Tensor, compile_kernels
from opsmath.profile.profile import Profile
from opsmath.profile.summary import Summary
from opsmath.profile.terminal import details_of
from opsmath.timing.hardware import Hardware
from opsmath.timing.replay import replay
from opsmath.trace import Manner, Role, tracing

HARDWARE = Hardware.of(find_chip("Ascend910B3"))


@dataclass(frozen=True)
class Faults:
    """As in faults.cpp, and then how the kernel is launched."""

    tiles: int = 24
    count: int = 8192
    buffers: int = 2
    passes: int = 1
    piece: int = 0
    gap: int = 64
    rows: int = 1
    pitch: int = 0
    extra_on_block_0: int = 0
    rereads: int = 0
    barriers: int = 0
    meets: int = 0
    peeks: int = 0
    elements: int = 0
    divisions: int = 0
    late_free: int = 0
    bypass: int = 0

    blocks: int = 40
    warm: bool = False
    kernel: str = "stream"


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("faults.cpp"), chip=HARDWARE.chip, counted=True)


def aligned_floats(size):
    whole = np.zeros(size + 128, np.float32)
    return whole[-whole.ctypes.data % 512 // 4 :][:size]


def trace_of(kernels, faults, manner):
    faults = replace(faults, piece=faults.piece or faults.count, pitch=faults.pitch or faults.count // faults.rows)
    tiles = faults.blocks * faults.tiles + faults.extra_on_block_0
    x = Tensor(aligned_floats(tiles * faults.rows * faults.pitch), Role.INPUT, "x")
    parameters = Tensor(np.array(astuple(faults)[:-3], np.int64), Role.PARAMETERS)
    with tracing(kernels.simulator.lib, manner) as launches:
        kernels.run(faults.kernel, x, aligned_floats(tiles * faults.count), parameters, blocks=faults.blocks)
    return launches[0]


def profile_of(kernels, **changes):
    faults = Faults(**changes)
    launch = trace_of(kernels, faults, Manner.LIGHT if faults.peeks or faults.elements else Manner.REHEARSED)
    return Profile("", faults.warm, Summary(replay(launch, HARDWARE, faults.warm)))


def comment_at(place):
    return linecache.getline(place.file, place.line).partition("// ")[2].strip()


def by_kind(profile):
    return {cause.kind: cause for cause in profile.causes}


# The kind, the comments of the lines that may be blamed, the faulty kernel, and what mends it.
TWINS = [
    ("no double buffering", "the queues", {"buffers": 1, "passes": 1, "blocks": 8}, {"buffers": 2}),
    ("no double buffering", "the barrier", {"kernel": "by_hand", "buffers": 1, "passes": 16}, {"buffers": 2}),
    ("barriers", "the barrier", {"barriers": 1, "passes": 12}, {"barriers": 0}),
    ("needless waits", "the allocation", {"buffers": 1, "late_free": 1, "passes": 12}, {"late_free": 0}),
    ("scalar waits", "the peek", {"peeks": 1, "passes": 12, "tiles": 12}, {"peeks": 0}),
    ("meetings", "the meeting", {"meets": 1, "barriers": 1}, {"meets": 0}),
    ("small copies", "the read, the write", {"tiles": 256, "count": 128}, {"tiles": 4, "count": 8192}),
    ("misaligned copies", "the read", {"rows": 32, "pitch": 264}, {"pitch": 384}),
    ("misaligned copies", "the read", {"rows": 256, "pitch": 56}, {"pitch": 64}),
    ("repeated reads", "the read", {"rereads": 2, "bypass": 1}, {"rereads": 0}),
    ("bank conflicts", "the sum", {"passes": 24, "gap": 0}, {"gap": 64}),
    ("short vector instructions", "the sum", {"piece": 64, "passes": 2, "tiles": 8}, {"piece": 8192}),
    ("short vector instructions", "the sum", {"piece": 8, "tiles": 4, "blocks": 8}, {"piece": 8192}),
    ("scalar work", "the elements", {"elements": 2048, "tiles": 4, "blocks": 8}, {"elements": 0}),
    ("scalar work", "the division", {"divisions": 500}, {"divisions": 0}),
    ("idle cores", "the read", {"blocks": 2, "tiles": 240}, {"blocks": 40, "tiles": 12}),
    ("idle cores", "the sum", {"blocks": 20, "passes": 30}, {"blocks": 40, "tiles": 12}),
    ("unbalanced cores", "the read", {"tiles": 8, "extra_on_block_0": 160}, {"tiles": 12, "extra_on_block_0": 0}),
    ("L2 crowded", "the read", {"tiles": 120}, {"bypass": 1}),
    ("L2 bypassed", "the read", {"bypass": 1, "warm": True}, {"bypass": 0}),
]


@pytest.mark.parametrize(("kind", "blamed", "faulty", "mend"), TWINS, ids=[twin[0] for twin in TWINS])
def test_the_saving_is_near_that_of_the_twin(kernels, kind, blamed, faulty, mend):
    before, after = profile_of(kernels, **faulty), profile_of(kernels, **faulty | mend)
    cause = by_kind(before)[kind]
    assert comment_at(cause) in blamed.split(", ")
    assert cause.saving_us == pytest.approx(before.summary.duration - after.summary.duration, rel=0.15)
    assert kind not in by_kind(after)


def test_too_many_blocks_are_charged_their_starts_alone(kernels):
    """The twin also gains the overlap from one tile to the next."""
    before, after = profile_of(kernels, blocks=960, tiles=1), profile_of(kernels)
    saved = before.summary.duration - after.summary.duration
    assert saved / 2 < by_kind(before)["too many blocks"].saving_us < saved
    assert not after.causes


def test_a_cause_behind_the_memory_limit_is_not_told(kernels):
    conflicts, none = profile_of(kernels, passes=4, gap=0), profile_of(kernels, passes=4)
    assert conflicts.summary.shares["vector"] > 1.4 * none.summary.shares["vector"]
    assert conflicts.causes == ()
    assert "No cause" in details_of(conflicts)


def test_causes_that_hide_each_other_save_little_alone(kernels):
    faulty = {"kernel": "by_hand", "buffers": 1, "barriers": 1, "passes": 16}
    before = profile_of(kernels, **faulty)

    def saved(**mend):
        return before.summary.duration - profile_of(kernels, **faulty | mend).summary.duration

    causes = by_kind(before)
    assert causes.keys() == {"barriers", "no double buffering"}
    for kind, mend in (("barriers", {"barriers": 0}), ("no double buffering", {"buffers": 2})):
        assert causes[kind].saving_us == pytest.approx(saved(**mend), abs=0.01 * before.summary.duration)
        assert causes[kind].later_saving_us == pytest.approx(saved(barriers=0, buffers=2), rel=0.05)
    assert details_of(before).count("once the others are mended") == 2


def test_several_causes_come_in_the_order_of_their_savings(kernels):
    causes = profile_of(kernels, blocks=8, buffers=1, passes=12, gap=0).causes
    assert [cause.kind for cause in causes] == ["idle cores", "bank conflicts", "no double buffering"]
    assert causes[0].saving_us > causes[1].saving_us > causes[2].saving_us


def test_short_bursts_are_told_apart(kernels):
    told = [profile_of(kernels, rows=rows, pitch=pitch).causes[0].sentence for rows, pitch in ((32, 264), (256, 56))]
    assert told[0].startswith("Copies straddle 512")
    assert told[1].startswith("Bursts of 128 bytes")
