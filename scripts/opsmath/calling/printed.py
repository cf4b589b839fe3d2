"""Showing what a kernel has printed."""

import textwrap

_MOST_LINES, _MOST_CHARACTERS = 100, 8000


def excerpt(printed: str) -> str:
    """The start of it, for a report that is about something else."""
    start = "".join(printed[:_MOST_CHARACTERS].splitlines(keepends=True)[:_MOST_LINES])
    return printed if start == printed else f"{start.rstrip()}\n[the rest is left out]"


def describe_printed(printed: str) -> str:
    """Empty if there is nothing to show."""
    return printed.strip() and f"The kernel printed:\n{textwrap.indent(printed.rstrip(), '  ')}"
