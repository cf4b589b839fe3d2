"""Telling the user how each operator fared."""

import sys
from collections.abc import Iterable

from opsmath.base.table import Row
from opsmath.build.result import Build, Failure
from opsmath.generate.built_ins import summary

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


def print_replacements(build: Build) -> None:
    """A line for each operator that has functions with the names of built-ins."""
    for built in (built for built in build.built if built.replaces):
        if any(replacement.breaks_callers for replacement in built.replaces):
            print(f"warning: {built.folder.name}: {summary(built.replaces)}; --check shows both", file=sys.stderr)
        else:
            print(f"note: {built.folder.name}: {summary(built.replaces)}", file=sys.stderr)


def unbuilt_rows(build: Build) -> list[Row]:
    kinds = ((NOT_BUILT, build.failures), ("skipped", build.skipped))
    return [Row(failure.folder.name, result, failure.message) for result, failures in kinds for failure in failures]
