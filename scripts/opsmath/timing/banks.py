"""Bank conflicts in the UB, whose banks are one block wide."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

BLOCK_BYTES = 32
_BLOCKS_PER_REPEAT = 8
# The pattern of groups recurs within as many repeats; a few such stretches also catch operands that cross banks.
_STRETCHES = 4


class Banks(NamedTuple):
    groups: int
    span: int  # the blocks of addresses after which each group moves on to its next bank
    read_write_cycles: float

    def busiest_group(self, blocks: set[int]) -> int:
        return max(Counter(block % self.groups for block in blocks).values(), default=1)

    def holding(self, blocks: set[int]) -> set[tuple[int, int]]:
        return {(block // self.span, block % self.groups) for block in blocks}


class _Stream(NamedTuple):
    """One operand of a vector instruction, in blocks."""

    first: int
    block_stride: int
    repeat_stride: int
    bits: int
    written: bool


@lru_cache(maxsize=1 << 14)
def slowdown(operands: tuple[tuple[int, int, int, int, bool], ...], repeats: int, banks: Banks) -> float:
    """The mean number of turns that a repeat needs at the banks; 1 when nothing conflicts.

    The operands have the fields of _Stream, and are plain since most calls only look them up.
    """
    streams = list(map(_Stream._make, operands))
    if not streams or repeats == 0:
        return 1.0
    widest = max(stream.bits for stream in streams)
    stretch = max(banks.groups, repeats // _STRETCHES)
    sampled = [
        index for start in range(0, repeats, stretch) for index in range(start, min(start + banks.groups, repeats))
    ]
    turns = 0.0
    for repeat in sampled:
        read = {block for stream in streams if not stream.written for block in _blocks(stream, repeat, widest)}
        # Results are written one repeat late, which is why working in place costs nothing.
        late = [stream for stream in streams if stream.written and repeat > 0]
        written = {block for stream in late for block in _blocks(stream, repeat - 1, widest)}
        crossing = 0 if banks.holding(read).isdisjoint(banks.holding(written)) else banks.read_write_cycles
        turns += max(banks.busiest_group(read), banks.busiest_group(written), 1 + crossing)
    return turns / len(sampled)


def _blocks(stream: _Stream, repeat: int, widest: int) -> list[int]:
    count = max(1, _BLOCKS_PER_REPEAT * stream.bits // widest)
    # Operands narrower than the widest lie packed, unless the kernel gave a stride of its own.
    stride = count if stream.repeat_stride == _BLOCKS_PER_REPEAT else stream.repeat_stride
    return [stream.first + repeat * stride + index * stream.block_stride for index in range(count)]
