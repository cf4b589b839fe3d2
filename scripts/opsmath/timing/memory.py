"""What a copy asks of HBM and of L2, given what the launch has touched before."""

from collections import defaultdict, deque
from typing import NamedTuple

from opsmath.timing.plan import Plan

# L2 is followed in about this many pieces of each tensor, whatever its size, and each in at most so many visits.
_PIECES = 1024
_VISITS = 64
# When so many different copies have been made, those from before them are forgotten.
_MOST_MADE = 1 << 17


class Copy(NamedTuple):
    region: int
    begin: int  # from the start of the region
    end: int
    bytes: int
    runs: int
    reads: bool
    bypasses_l2: bool
    wasted: float  # the bytes that its being misaligned or small adds
    link: float  # the least time that the core's own link needs
    latency_share: float  # 1, but for a mend


HitRates = dict[tuple[int, bool], float]  # by region, and whether it is read


class _Piece:
    """Its bytes are taken to be used in turn, so a byte was last used one piece's worth of uses ago."""

    __slots__ = ("used", "visits")

    def __init__(self) -> None:
        self.used = 0.0
        self.visits: deque[tuple[float, float]] = deque()  # `used` after each, and the launch's traffic by then

    def age(self, amount: float, size: int, traffic: float) -> float | None:
        """Notes a use, and gives the traffic since these bytes were last used; None the first time."""
        visits, earlier = self.visits, self.used + amount / 2 - size
        self.used = used = self.used + amount
        if len(visits) >= 2 and used - visits[-2][0] < size / _VISITS:
            visits.pop()
        visits.append((used, traffic))
        if earlier <= 0:
            return None
        while visits[0][0] < earlier:
            visits.popleft()
        return traffic - visits[0][1]


class MemorySystem:
    """L2 keeps a line with a chance that falls with the bytes touched since its last use; a write that it cannot
    keep pushes another out to HBM."""

    def __init__(self, plan: Plan, warm: bool, hit_rates: HitRates | None = None) -> None:
        """`hit_rates` are those of the whole launch, for a sample that could not tell them."""
        hardware = self._hardware = plan.hardware
        self._warm, self._footprint, self._stride = warm, plan.footprint, plan.stride
        self._l2_bytes, self._hbm_rate = hardware.chip.l2_bytes, hardware.hbm_peak_gb_s * hardware.hbm_efficiency * 1e3
        self._kept_at_first = self._kept(plan.footprint) if warm else 0.0
        pieces: dict[int, dict[int, _Piece]] = defaultdict(lambda: defaultdict(_Piece))
        self._regions = [
            (each.alias, each.size, max(hardware.line_bytes * 8, each.size // _PIECES), pieces[each.alias])
            for each in plan.regions
        ]
        self._traffic = 0.0
        self._given_hit_rates, self._has_tiles = hit_rates, plan.layout.has_cubes
        self._hits: dict[tuple[int, bool], list[float]] = defaultdict(lambda: [0.0, 0.0])  # bytes held, and all
        # The traffic when the very same copy was last made, by its hash.
        self._made: dict[int, float] = {}
        self._made_earlier: dict[int, float] = {}
        # What HBM, reading L2 and writing L2 would have needed for the same bytes in large, aligned copies.
        self.ideal_times = [0.0, 0.0, 0.0]

    def serve(self, copy: Copy, shifts: list[int]) -> tuple[tuple[float, float, float], float]:
        """Gives its time at the full rate of each of the three, and its latency. Copies come as they start."""
        region, begin, end, size, runs, reads, bypasses, wasted, _, latency_share = copy
        hardware, ideal, moved = self._hardware, self.ideal_times, size + wasted
        if bypasses:
            hit = 0.0
        elif self._has_tiles:
            hit = self._use_tile(region, begin + shifts[region], end + shifts[region], size, runs, reads)
        else:
            hit = self._use(region, begin + shifts[region], end + shifts[region], size, runs)
        hbm, l2_read, l2_write = moved / self._hbm_rate, 0.0, 0.0
        if reads:
            hbm *= 1 - hit
            l2_read = moved * hit / (hardware.l2_read_gb_s * 1e3)
            latency = hit * hardware.l2_read_latency_us + (1 - hit) * hardware.hbm_read_latency_us
            ideal[1] += l2_read * (size / moved)
        else:
            kept = 0.0 if bypasses else self._kept_at_first if self._warm else self._kept(self._traffic)
            if self._has_tiles:  # a slot of workspace that is written again and again stays in L2
                kept = max(kept, hit)
            # Lines that L2 does not hold yet cost HBM a little even when L2 absorbs the write.
            hbm *= kept * (1 - hit) * hardware.absorbed_write_cost + (1 - kept) * hardware.write_back_cost
            l2_write = moved / (hardware.l2_write_gb_s * 1e3)
            latency = hardware.write_latency_us
            ideal[2] += l2_write * (size / moved)
        ideal[0] += hbm * (size / moved)
        return (hbm, l2_read, l2_write), latency * latency_share

    @property
    def hit_rates(self) -> HitRates | None:
        """Known only of a launch with cube cores."""
        return self._given_hit_rates or {key: held / size for key, (held, size) in self._hits.items()} or None

    def _kept(self, bytes_since: float) -> float:
        hardware = self._hardware
        pressure = (bytes_since if bytes_since < self._footprint else self._footprint) / self._l2_bytes
        if pressure <= hardware.l2_keeps_all:
            return 1.0
        return max(0.0, (hardware.l2_keeps_none - pressure) / (hardware.l2_keeps_none - hardware.l2_keeps_all))

    def _use_tile(self, region: int, begin: int, end: int, size: int, runs: int, reads: bool) -> float:
        """As _use, for a launch with cube cores. Those read each tile many times, which pushes nothing out of L2."""
        if self._given_hit_rates is not None:
            hit = self._given_hit_rates.get((region, reads), 0.0)
            self._traffic += size * self._stride * (1 - hit)
            return hit
        same = hash((self._regions[region][0], begin, size, runs))
        if (made := self._note_made(same, self._traffic, only_again=True)) is None:
            hit = self._use(region, begin, end, size, runs)
        else:
            age = self._traffic - made
            hit = self._kept(age)
            self._traffic += size * min(1.0, age / (self._hardware.l2_keeps_all * self._l2_bytes))
        sums = self._hits[region, reads]
        sums[0] += hit * size
        sums[1] += size
        return hit

    def _use(self, region: int, begin: int, end: int, size: int, runs: int) -> float:
        """Notes the copy's bytes as the latest used, and gives the share of them that L2 held."""
        alias, region_size, piece_size, pieces = self._regions[region]
        traffic, density, held = self._traffic, size / (end - begin), 0.0
        # A copy may lie outside its tensor. What lies far outside is never held.
        limit = region_size if region_size > end else end
        for index in range(begin // piece_size if begin > 0 else 0, min((end - 1) // piece_size, 2 * _PIECES) + 1):
            low = index * piece_size
            high = low + piece_size if low + piece_size < limit else limit
            used = ((high if high < end else end) - (low if low > begin else begin)) * density
            age = pieces[index].age(used, high - low, traffic)
            held += used * (self._kept_at_first if age is None else self._kept(age))
        self._traffic += size * self._stride

        # Pieces cannot tell the tiles of a strided matrix apart, but a repeated copy's age is known exactly.
        made = self._note_made(hash((alias, begin, size, runs)), traffic)
        return held / size if made is None else self._kept(traffic - made)

    def _note_made(self, same: int, traffic: float, only_again: bool = False) -> float | None:
        """Gives the traffic when that copy was last made."""
        made = self._made.get(same, self._made_earlier.get(same))
        if made is not None or not only_again:
            self._made[same] = traffic
            if len(self._made) == _MOST_MADE:
                self._made, self._made_earlier = {}, self._made
        return made
