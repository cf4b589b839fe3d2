"""Flags and messages on their way between cores."""

from collections import defaultdict
from dataclasses import dataclass

from opsmath.timing.ledger import Origin

Arrival = tuple[float, Origin]  # when a signal can be seen, and the last that sent it


@dataclass(slots=True)
class _Signal:
    missing: int  # senders
    arrival: Arrival


class Signals:
    def __init__(self, latency: float) -> None:
        self._latency = latency
        self._sent: dict[int, _Signal] = {}
        self._waiting: dict[int, list[int]] = defaultdict(list)  # blocks, by signal
        self.woken: list[int] = []  # the blocks whose signal has come

    def send(self, number: int, senders: int, time: float, origin: Origin) -> None:
        arrival = time + self._latency, origin
        signal = self._sent.setdefault(number, _Signal(senders, arrival))
        signal.missing, signal.arrival = signal.missing - 1, max(signal.arrival, arrival)
        if signal.missing == 0:
            self.woken += self._waiting.pop(number, ())

    def has_come(self, number: int, block: int) -> bool:
        """If not, the block is woken when it has."""
        if number in self._sent and self._sent[number].missing <= 0:
            return True
        self._waiting[number].append(block)
        return False

    def arrival(self, number: int) -> Arrival | None:
        return self._sent[number].arrival if number in self._sent else None

    def give_up(self) -> bool:
        """Ends the oldest wait, for a sender that cannot start before the core is free. False if there is none."""
        if self._waiting:
            self.woken += self._waiting.pop(next(iter(self._waiting)))
        return bool(self.woken)
