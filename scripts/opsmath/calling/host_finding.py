"""What an operator's host code did wrong, as sim/host/findings.cpp tells it."""

import json
from dataclasses import dataclass

_LAST_WORDS = "opsmath: host code cannot go on after\n"


@dataclass(frozen=True)
class HostFinding:
    rule: str
    file: str  # empty if no line of the operator's led there
    line: int
    what: str
    remedy: str

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.file else "host code"
        return f"{place}: [{self.rule}] {self.what}\nremedy: {self.remedy}"


def read_host_findings(text: str) -> tuple[HostFinding, ...]:
    return tuple(HostFinding(**json.loads(line)) for line in text.split("\n") if line.startswith('{"rule":'))


def last_host_findings(output: str) -> tuple[HostFinding, ...]:
    """From what a process printed, if such a finding ended it."""
    _, ended, findings = output.rpartition(_LAST_WORDS)
    return read_host_findings(findings) if ended else ()
