"""How a program ended, by its exit status and the simulator's journal."""

import json
import signal
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Ending:
    status: int
    launches: tuple[dict[str, Any], ...] = ()  # the lines of the journal

    @property
    def rules(self) -> tuple[str, ...]:
        """Of the sanitizer's findings."""
        return tuple(dict.fromkeys(found["rule"] for launch in self.launches for found in launch["findings"]))

    @property
    def fault(self) -> str | None:
        if any(each["failed"] or any(found["fails"] for found in each["findings"]) for each in self.launches):
            return f"the sanitizer failed a launch ({', '.join(self.rules)})" if self.rules else "a launch failed"
        if self.status < 0:
            return f"died of {signal.Signals(-self.status).name}"
        return f"exit status {self.status}" if self.status else None


def read_journal(journal: Path) -> tuple[dict[str, Any], ...]:
    # A crash may have cut the last line short.
    return tuple(map(json.loads, journal.read_text(errors="replace").split("\n")[:-1]))
