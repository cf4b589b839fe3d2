"""What came of each run, kept in a file as it comes, so that a long run can be taken up again."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

# "identical" is a mutant with the operator's own object code. "undecided" is a --verify that gave no verdict on it.
Fate = Literal["unbuilt", "identical", "killed", "survived", "undecided"]


@dataclass(frozen=True)
class Result:
    key: str
    fate: Fate
    verdict: str = ""
    detail: str = ""
    seconds: float = 0  # of the processor, with the build
    revision: str = ""


def read_results(log: Path) -> dict[str, Result]:
    """The latest for each key."""
    results = (Result(**json.loads(line)) for line in log.read_text().splitlines()) if log.is_file() else ()
    return {result.key: result for result in results}


def add_result(log: Path, result: Result) -> None:
    with log.open("a") as file:
        file.write(json.dumps(asdict(result)) + "\n")
