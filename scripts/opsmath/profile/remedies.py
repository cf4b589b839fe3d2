"""The name of each cause, the line to blame, and what to change."""

from typing import NamedTuple

import numpy as np

from opsmath.profile.places import PLAIN_CODE, dearest_place
from opsmath.profile.summary import Summary
from opsmath.timing.plan import is_streamed
from opsmath.timing.records import STEP_MENDS, Mend
from opsmath.timing.replay import Timeline
from opsmath.trace import Site

_BLOCK_BYTES = 32
_WORDS = {
    Mend.SINGLE_BUFFERS: (
        "no double buffering",
        "Copying and computing take turns, as there is no double buffering; give each queue two buffers",
    ),
    Mend.BARRIERS: (
        "barriers",
        "Barriers stop pipes that could go on; order them with queues or flags, only where they share data",
    ),
    Mend.NEEDLESS_WAITS: (
        "needless waits",
        "A pipe waits for more than the data that it needs; set each flag and free each tensor as early as you can, "
        "and wait or allocate as late",
    ),
    Mend.SCALAR_WAITS: (
        "scalar waits",
        "The scalar unit waits for a value and issues nothing meanwhile; leave the value in the UB and spread it with "
        "Brcb, or start the next copy before reading it",
    ),
    Mend.MEETINGS: ("meetings", "Cores wait for each other again and again; do more work between fewer SyncAll"),
    Mend.SMALL_COPIES: ("small copies", "Copies are small, {copy:,.0f} bytes on average; move about 32 KiB in each"),
    Mend.MISALIGNMENT: ("misaligned copies", "Copies straddle {line}-byte lines; start them on multiples of {line}"),
    Mend.REREADS: (
        "repeated reads",
        "Cores read the same data more than once; keep it in the UB, or do more with it in each pass",
    ),
    Mend.BANK_CONFLICTS: (
        "bank conflicts",
        "Operands meet in the same UB banks; move a buffer by {half_the_groups} bytes, or work in place",
    ),
    Mend.SHORT_VECTORS: (
        "short vector instructions",
        "Vector instructions are short, or mask most lanes; let each cover many rows, with full repeats",
    ),
    Mend.SCALAR_WORK: ("scalar work", "The scalar unit handles single elements; use vector instructions instead"),
    Mend.IDLE_CORES: ("idle cores", "Only {blocks} of {cores} cores work; raise the block count in tiling"),
    Mend.IMBALANCE: ("unbalanced cores", "Cores are idle while that of block {slowest} still works; deal work evenly"),
    Mend.EXTRA_BLOCKS: (
        "too many blocks",
        "{blocks} blocks take turns on {cores} cores, and each must start; launch one for each core, and loop in it",
    ),
    Mend.L2_CROWDED: (
        "L2 crowded",
        "Data that is read once pushes other data out of L2; call SetL2CacheHint(CACHE_MODE_DISABLE) on {streamed}",
    ),
    Mend.L2_BYPASSED: ("L2 bypassed", "Data that L2 could hold bypasses it; leave out SetL2CacheHint at this size"),
}
_SHORT_BURSTS = (
    "Bursts of {burst:,.0f} bytes straddle {line}-byte lines; copy whole rows in one burst, "
    "or start each on a multiple of {line}"
)
_MUCH_CODE = "Plain C++ keeps the scalar unit busy; move it out of the loop or into tiling, and avoid divisions"


class Remedy(NamedTuple):
    kind: str
    sentence: str
    site: Site


def remedy_for(mend: Mend, summary: Summary, mended: Timeline) -> Remedy:
    """`mended` is a replay in which the mend took part."""
    timeline = summary.timeline
    hardware, sites = timeline.hardware, timeline.sites
    if mend in STEP_MENDS:
        blame = mended.sites["relief"][:, STEP_MENDS.index(mend)]
    elif mend >= Mend.L2_CROWDED:
        blame = sites["read"] + 1e-3 * sites["written"]
    else:
        blame = timeline.details.busy.sum(axis=1)
    site, blamed = dearest_place(timeline.launch, blame)
    moved, copies, bursts = (
        max(1, int(np.sum([sites[field][blamed] for field in fields])))
        for fields in (["read", "written"], ["instructions"], ["bursts"])
    )
    kind, sentence = _WORDS[mend]
    if mend == Mend.MISALIGNMENT and bursts > copies and moved / bursts < hardware.line_bytes:
        sentence = _SHORT_BURSTS
    elif mend == Mend.SCALAR_WORK and site.name == PLAIN_CODE:
        sentence = _MUCH_CODE
    facts = {
        "copy": moved / copies,
        "burst": moved / bursts,
        "line": hardware.line_bytes,
        "half_the_groups": hardware.bank_groups // 2 * _BLOCK_BYTES,
        "blocks": summary.blocks,
        "cores": hardware.chip.vector_cores,
        "slowest": summary.core_times.argmax(),
        "streamed": " and ".join(region.name for region in timeline.launch.regions if is_streamed(region)),
    }
    return Remedy(kind, sentence.format_map(facts), site)
