"""A launch's matrix products against the cube's peak and against memory: the roofline in operations."""

import math
from dataclasses import dataclass
from typing import Any

from opsmath.timing.cube_unit import peak_rate
from opsmath.timing.replay import Timeline

_PER_TERA = 1e6  # operations in a µs
_WIDTH, _HEIGHT, _LEFT, _TOP, _BOTTOM = 640, 190, 88, 10, 155  # of the plot
_RIGHT = _WIDTH - 30


@dataclass(frozen=True)
class Operations:
    """A multiply-add counts as two. Padding does not count."""

    count: int
    dtypes: tuple[str, ...]
    least_us: float  # on all the chip's cube cores, at their peak for those dtypes
    memory_us: float  # the memory roofline
    duration: float
    bytes: int  # to and from global memory, whether L2 serves them or HBM

    @classmethod
    def of(cls, timeline: Timeline, memory_us: float, moved: int) -> "Operations | None":
        products = [each for each in timeline.launch.products if each.multiply_adds]
        if not products:
            return None
        least = sum(each.multiply_adds / peak_rate(each, timeline.hardware) for each in products)
        names = ("HF32" if (each.bits, each.cycles_per_fractal) == (32, 1) else each.dtype for each in products)
        count = 2 * sum(each.multiply_adds for each in products)
        return cls(count, tuple(names), least, memory_us, timeline.duration, moved)

    @property
    def fraction(self) -> float:
        return self.least_us / self.duration

    def tera_rate(self, time: float) -> float:
        return self.count / time / _PER_TERA

    def __str__(self) -> str:
        peak = f"{self.fraction:.0%} of the peak for {' and '.join(self.dtypes)}"
        rates = f"{self.tera_rate(self.duration):,.4g} of {self.tera_rate(self.least_us):,.4g} TOP/s"
        if not self.memory_us:
            return f"{peak} ({rates})"
        allowed = f"{self.tera_rate(self.memory_us):,.4g} TOP/s"
        return f"{peak} ({rates}). At {self.count / self.bytes:,.4g} operations a byte, memory allows {allowed}"

    def fields(self) -> dict[str, Any]:
        return {
            "operations": self.count,
            "dtypes": self.dtypes,
            "tops": self.tera_rate(self.duration),
            "peak_tops": self.tera_rate(self.least_us),
            "peak_fraction": self.fraction,
            "operations_per_byte": self.count / self.bytes if self.bytes else None,
            "memory_tops": self.tera_rate(self.memory_us) if self.memory_us else None,
        }

    def plot(self) -> dict[str, Any] | None:
        """Rate by operations a byte, on logarithmic axes, in the coordinates of the picture."""
        if not self.memory_us:
            return None
        intensity, rate, peak = self.count / self.bytes, self.tera_rate(self.duration), self.tera_rate(self.least_us)
        ridge = intensity * self.memory_us / self.least_us  # from which memory can feed the cube
        low, high = math.floor(math.log10(rate / 2)), math.ceil(math.log10(peak * 1.2))
        first = math.floor(math.log10(ridge * 10**low / peak))
        last = math.ceil(math.log10(2 * max(intensity, ridge)))

        def x(value: float) -> float:
            return round(_LEFT + (math.log10(value) - first) / (last - first) * (_RIGHT - _LEFT), 1)

        def y(value: float) -> float:
            return round(_BOTTOM - (math.log10(value) - low) / (high - low) * (_BOTTOM - _TOP), 1)

        return {
            "box": (_WIDTH, _HEIGHT, _LEFT, _RIGHT, _BOTTOM),
            "across": [(x(10**power), f"{10**power:,g}") for power in range(first, last + 1)],
            "up": [(y(10**power), f"{10**power:,g} TOP/s") for power in range(low, high + 1)],
            "memory": (x(ridge * 10**low / peak), _BOTTOM, x(ridge), y(peak)),
            "cube": (x(ridge), y(peak), _RIGHT, y(peak)),
            "point": (x(intensity), y(rate)),
        }
