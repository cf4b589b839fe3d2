"""The table that ends a run, and lists in messages."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

_LISTED = 5


@dataclass(frozen=True, order=True)
class Row:
    operator: str
    result: str
    note: str = ""


def listed(paths: Collection[Path]) -> str:
    more = f" and {len(paths) - _LISTED} more" if len(paths) > _LISTED else ""
    return ", ".join(map(str, sorted(paths)[:_LISTED])) + more


def aligned(grid: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in grid)


def print_table(rows: Sequence[Row]) -> None:
    """One line for each operator, however long, so that the table can be searched."""
    table = [Row("Operator", "Result", "Note"), *sorted(rows)]
    print(f"\n{aligned([astuple(row) for row in table])}")
    print(", ".join(f"{count} {result}" for result, count in Counter(row.result for row in rows).most_common()))
