"""What the simulator's sanitizer found, as its journal gives it."""

import linecache
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Finding:
    rule: str
    fails: bool  # an error, as against a warning
    file: str
    line: int
    core: int  # among all of the launch: block by block, the cube core first
    count: int
    what: str
    object: str  # the tensor or buffer
    remedy: str
    bytes: tuple[int, ...] = ()  # the range within the object
    other_file: str = ""  # of a race, or where the tensor was freed
    other_line: int = 0
    core_name: str = ""  # as "cube core 3", by its GetBlockIdx

    @property
    def source(self) -> str:
        """The text of the line that is blamed."""
        return linecache.getline(self.file, self.line).strip()

    @property
    def other_source(self) -> str:
        return linecache.getline(self.other_file, self.other_line).strip()

    def __str__(self) -> str:
        where = [self.core_name or f"core {self.core}", self.object]
        where.append("bytes [{}, {})".format(*self.bytes) if self.bytes else "")
        where.append(self.other_file and f"other line {self.other_file}:{self.other_line}")
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: [{self.rule}] {self.what}\n{', '.join(filter(None, where))}\nremedy: {self.remedy}"


def read_findings(entry: dict[str, Any]) -> tuple[Finding, ...]:
    """Those of one line of the journal."""
    return tuple(Finding(**item | {"bytes": tuple(item.get("bytes", ()))}) for item in entry["findings"])
