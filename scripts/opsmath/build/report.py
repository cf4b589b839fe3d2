"""Telling the user how each operator fared."""

import sys
from collections.abc import Iterable

from opsmath.base.table import Row
from opsmath.build.result import Build, Failure

MAX_DETAIL_LINES = 60
NOT_BUILT = "not built"


def print_failures(failures: Iterable[Failure]) -> int:
    """The tool's own words, then the cause in one line. Returns the exit status that these failures call for."""
    sys.stdout.flush()
    status = 0
    for failure in failures:
        lines = failure.details.splitlines()
        if len(lines) > MAX_DETAIL_LINES:
            lines[MAX_DETAIL_LINES:] = [f"... and {len(lines) - MAX_DETAIL_LINES} more lines, which -v shows"]
        print(*lines, f"error: {failure.folder.name}: {failure.message}", sep="\n", file=sys.stderr)
        status = max(status, failure.exit_status)
    return status


def unbuilt_rows(build: Build) -> list[Row]:
    kinds = ((NOT_BUILT, build.failures), ("skipped", build.skipped))
    return [Row(failure.folder.name, result, failure.message) for result, failures in kinds for failure in failures]
