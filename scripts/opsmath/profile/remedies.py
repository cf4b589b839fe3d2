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
    Mend.UB_PASSES: (
        "passes through the UB",
        "Each call stores its result and the next loads it again, unless the compiler fuses them; "
        "write the formula as one vector function, in registers",
    ),
    Mend.LONG_CHAINS: (
        "dependent instructions",
        "A vector function's instructions wait for each other's results; split a long loop in two, "
        "or give a sum or a maximum two registers that take turns",
    ),
    Mend.SHORT_LOOPS: (
        "short loops",
        "A vector function's inner loops end after few rounds; work on two rows in each, or write them out",
    ),
    Mend.REGISTER_BARRIERS: (
        "memory barriers",
        "LocalMemBar empties the pipeline again and again; keep the values in registers, "
        "or do all rows before one barrier",
    ),
    Mend.SCATTERED_ACCESSES: (
        "scattered accesses",
        "The threads of a warp reach into many {line}-byte lines at once; give neighbouring threads neighbouring "
        "elements, or reorder the data in the UB",
    ),
    Mend.MEMORY_LATENCY: (
        "threads wait for memory",
        "Threads wait for global memory in each round of their loop; start more threads, load wider types such as "
        "float2, or copy tiles to the UB first",
    ),
    Mend.SUBBANK_CONFLICTS: (
        "subbank conflicts",
        "The threads of a warp meet in the same 8-byte subbanks of the UB; give neighbouring threads neighbouring "
        "elements, or pad each row to an odd multiple of 8 bytes",
    ),
    Mend.CONTENDED_ATOMICS: (
        "contended atomics",
        "Atomics queue for one {line}-byte line of global memory; add up in the UB first, or spread the targets",
    ),
    Mend.DIVERGENCE: (
        "divergent warps",
        "The threads of a warp take different branches or loop unequally long; let a warp share one piece of work",
    ),
    Mend.THREAD_DIVISIONS: (
        "divisions",
        "Threads divide by a variable; if it is an integer that all share, multiply and shift instead",
    ),
    Mend.SHORT_ROWS: (
        "short rows",
        "Copies into L1 read rows of {burst:,.0f} bytes, and pay for each; make them {line} or more, with a larger "
        "stepKa or stepKb, or keep the matrix in NZ",
    ),
    Mend.API_WORK: (
        "small base blocks",
        "The Matmul API's scalar work for each product and copy holds up the cube; make baseM, baseN and baseK larger",
    ),
    Mend.TAKING_TURNS: (
        "cores take turns",
        "The cube core waits for the vector cores in each round; give them more slots of workspace to take turns in, "
        "or call Matmul asynchronously",
    ),
}
# In place of those above, for a line of the cube cores.
_ON_CUBE_CORES = {
    Mend.SINGLE_BUFFERS: (
        "Copying, loading and multiplying take turns, as there is no double buffering; give L1, L0A and L0B two "
        "buffers each, and L0C two or the unit flag"
    ),
    Mend.REREADS: "Cube cores read the same data more than once; keep it in L1, or make the tiles of the result larger",
}
# In place of those above, where the vector unit has registers.
_WITH_REGISTERS = {
    Mend.SCALAR_WAITS: (
        "The scalar unit waits for a value and issues nothing meanwhile; leave the value in the UB and load it with "
        "LoadDist::DIST_BRC_B32, or start the next copy before reading it"
    ),
    Mend.BANK_CONFLICTS: "The blocks of one register meet in the same UB banks; make the stride between them odd",
    Mend.SHORT_VECTORS: (
        "Vector functions and calls are short, or mask most lanes, and each must start; loop over many rows in one"
    ),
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
    if hardware.registers and mend in _WITH_REGISTERS:
        sentence = _WITH_REGISTERS[mend]
    elif mend in _ON_CUBE_CORES and mended.sites["mended_on_cubes"][blamed].any():
        sentence = _ON_CUBE_CORES[mend]
    elif mend == Mend.MISALIGNMENT and bursts > copies and moved / bursts < hardware.line_bytes:
        sentence = _SHORT_BURSTS
    elif mend == Mend.SCALAR_WORK and site.name == PLAIN_CODE:
        sentence = _MUCH_CODE
    facts = {
        "copy": moved / copies,
        "burst": moved / bursts,
        "line": hardware.line_bytes,
        "half_the_groups": hardware.bank_groups // 2 * _BLOCK_BYTES,
        "blocks": summary.blocks,
        "cores": summary.layout.at_once,
        "slowest": summary.layout.place_of(int(summary.core_times.argmax()))[0],
        "streamed": " and ".join(region.name for region in timeline.launch.regions if is_streamed(region)),
    }
    return Remedy(kind, sentence.format_map(facts), site)
