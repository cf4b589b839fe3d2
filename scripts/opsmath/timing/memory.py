"""What a copy asks of HBM and of L2, given what the launch has touched before."""

from collections import defaultdict, deque
from typing import NamedTuple

from opsmath import trace
from opsmath.timing.hardware import Hardware
from opsmath.timing.tasks import Touch
from opsmath.trace import Region

# L2 is followed in this many pieces of each tensor, whatever its size.
_PIECES = 1024


class Demand(NamedTuple):
    """The first three are times at the full rate of HBM, of reading L2 and of writing L2."""

    hbm: float
    l2_read: float
    l2_write: float
    link: float  # the least that the core's own link needs
    latency: float
    misaligned: float  # the part of the first three that comes from misalignment
    small: float  # the part that comes from the copy being small


class _Piece:
    """Its bytes are taken to be used in turn, so a byte was last used one piece's worth of uses ago."""

    def __init__(self) -> None:
        self.used = 0.0
        self.uses: deque[tuple[float, float]] = deque()  # `used` after each, and the launch's traffic by then

    def use(self, amount: float, size: int, traffic: float) -> float | None:
        """The traffic since these bytes were last used; None the first time."""
        earlier = self.used + amount / 2 - size
        self.used += amount
        self.uses.append((self.used, traffic))
        while self.uses[0][0] < earlier:
            self.uses.popleft()
        return traffic - self.uses[0][1] if earlier > 0 else None


class MemorySystem:
    """L2 keeps a line with a chance that falls with the bytes touched since its last use; a write that it cannot
    keep pushes another out to HBM."""

    def __init__(self, hardware: Hardware, regions: list[Region], copies: list[Touch], warm: bool) -> None:
        self.hardware, self.regions, self.warm = hardware, regions, warm
        touched: dict[Region, int] = defaultdict(int)
        for copy in copies:
            if not copy.bypass_l2:
                touched[regions[copy.owner]] += copy.bytes
        # Keyed by address, since an operator that works in place has one tensor under two names.
        self.footprint = sum({region.address: min(region.size, size) for region, size in touched.items()}.values())
        self.traffic = 0.0
        self.last_made: dict[tuple[int, int, int], float] = {}  # the traffic when the very same copy was last made
        self.pieces: dict[tuple[int, int], _Piece] = defaultdict(_Piece)

    def demand(self, copy: Touch) -> Demand:
        hardware = self.hardware
        misaligned = self._misaligned_bursts(copy) * hardware.misaligned_burst_bytes
        small = max(0.0, hardware.min_copy_bytes - copy.bytes - misaligned)
        moved = copy.bytes + misaligned + small
        hit = 0.0 if copy.bypass_l2 else self._use(copy)
        hbm_us = moved / (hardware.hbm_peak_gb_s * hardware.hbm_efficiency * 1e3)
        if copy.kind == trace.READ:
            shares = hbm_us * (1 - hit), moved * hit / (hardware.l2_read_gb_s * 1e3), 0.0
            link = copy.bytes / (hardware.core_read_gb_s * 1e3)
            latency = hit * hardware.l2_read_latency_us + (1 - hit) * hardware.hbm_read_latency_us
        else:
            kept = 0.0 if copy.bypass_l2 else self._kept(self.footprint if self.warm else self.traffic)
            # Lines that L2 does not hold yet cost HBM a little even when L2 absorbs the write.
            cost = kept * (1 - hit) * hardware.absorbed_write_cost + (1 - kept) * hardware.write_back_cost
            shares = hbm_us * cost, 0.0, moved / (hardware.l2_write_gb_s * 1e3)
            link = copy.bytes / (hardware.core_write_gb_s * 1e3)
            latency = hardware.write_latency_us
        return Demand(*shares, link, latency, max(shares) * misaligned / moved, max(shares) * small / moved)

    def _misaligned_bursts(self, copy: Touch) -> float:
        """How many of the copy's bursts, on average, reach into one line more than their length needs."""
        length = copy.bytes // copy.runs
        stride = (copy.end - copy.begin - length) // max(1, copy.runs - 1)
        address = self.regions[copy.owner].address + copy.begin
        sampled = min(copy.runs, 16)
        line = self.hardware.line_bytes
        spare = -length % line
        return sum((address + run * stride) % line > spare for run in range(sampled)) * copy.runs / sampled

    def _kept(self, bytes_since: float) -> float:
        hardware = self.hardware
        pressure = min(bytes_since, self.footprint) / hardware.chip.l2_bytes
        return min(
            1.0, max(0.0, (hardware.l2_keeps_none - pressure) / (hardware.l2_keeps_none - hardware.l2_keeps_all))
        )

    def _use(self, copy: Touch) -> float:
        """Note the copy's bytes as the latest used, and return the share of them that L2 held."""
        region = self.regions[copy.owner]
        piece_bytes = max(self.hardware.line_bytes * 8, region.size // _PIECES)
        density = copy.bytes / (copy.end - copy.begin)
        held = 0.0
        for index in range(copy.begin // piece_bytes, (copy.end - 1) // piece_bytes + 1):
            low, high = index * piece_bytes, min((index + 1) * piece_bytes, max(region.size, copy.end))
            used = (min(high, copy.end) - max(low, copy.begin)) * density
            age = self.pieces[region.address, index].use(used, high - low, self.traffic)
            if age is not None or self.warm:
                held += used * self._kept(self.footprint if age is None else age)
        # Pieces cannot tell the tiles of a strided matrix apart, but a repeated copy's age is known exactly.
        same = region.address + copy.begin, copy.bytes, copy.runs
        share = self._kept(self.traffic - self.last_made[same]) if same in self.last_made else held / copy.bytes
        self.last_made[same] = self.traffic
        self.traffic += copy.bytes
        return share
