"""Coverage in words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from opsmath.verify.coverage.listing import Line
from opsmath.verify.coverage.measure import CodeCoverage, Coverage

_KEYS_SHOWN = 16


def coverage_headline(coverage: Coverage) -> str:
    """As in 'kernel 40 of 42 lines and 9 of 10 branches; host code 30 of 35 lines and ...; 2 of 2 tiling keys'."""
    parts = [f"kernel {_counts(coverage.kernel)}", f"host code {_counts(coverage.host)}"]
    if keys := coverage.compiled_keys:
        parts.append(f"{len(keys & coverage.launched_keys)} of {len(keys)} tiling keys")
    return "; ".join(parts)


def coverage_lines(coverage: Coverage) -> Iterator[str]:
    yield f"reached: {coverage_headline(coverage)}"
    rows: dict[str, list[str]] = defaultdict(list)
    for row in coverage.rows if len(coverage.rows) > 1 else ():
        keys = f"; keys {keys_text(row.keys) or 'none'}" if coverage.compiled_keys else ""
        text = f"kernel {_counts(row.kernel)}; host code {_counts(row.host)}{keys}"
        rows[text].append("/".join(dict.fromkeys(row.dtypes)))
    yield from (f"  {', '.join(names)}: {text}" for text, names in rows.items())
    yield from _gaps(coverage)


def keys_text(keys: Iterable[int]) -> str:
    ordered = sorted(keys)
    more = f" and {len(ordered) - _KEYS_SHOWN} more" if len(ordered) > _KEYS_SHOWN else ""
    return ", ".join(map(str, ordered[:_KEYS_SHOWN])) + more


def _gaps(coverage: Coverage) -> Iterator[str]:
    whole = coverage.kernel | coverage.host
    for title, lines in (
        ("never reached", whole.lines_never_run),
        ("went one way only", whole.lines_with_a_way_untaken),
    ):
        yield from (f"{title}: {place}" for place in _places(lines, whole.lines))
    # Tiling often has a branch for each dtype, so only the kernel's gaps are worth telling by row.
    rows: dict[str, list[str]] = defaultdict(list)
    for row in coverage.rows:
        for place in _places(row.kernel.lines_never_run - whole.lines_never_run, whole.lines):
            rows[place].append("/".join(dict.fromkeys(row.dtypes)))
    yield from (f"never reached in {', '.join(names)}: {place}" for place, names in rows.items())
    if coverage.unreached_keys:
        yield f"never reached: tiling key {keys_text(coverage.unreached_keys)}"
    if coverage.rehearsed_keys:
        yield f"only rehearsed, with no value compared: tiling key {keys_text(coverage.rehearsed_keys)}"
    for key, reason in coverage.excuses.items():
        if key not in coverage.false_excuses:
            yield f"tiling key {key} cannot be reached, says op.yaml: {reason}"


def _counts(code: CodeCoverage) -> str:
    lines = f"{len(code.lines_run)} of {len(code.lines)} lines"
    return lines + (f" and {len(code.branches_taken)} of {len(code.branches)} branches" if code.branches else "")


def _places(lines: frozenset[Line], among: frozenset[Line]) -> Iterator[str]:
    """As in 'file.h:3, 10-14', where a range may span lines that hold no code."""
    runs: dict[str, list[list[int]]] = defaultdict(list)
    previous = None
    for line in sorted(among) if lines else ():
        if line in lines:
            if previous not in lines or not runs[line.file]:
                runs[line.file].append([])
            runs[line.file][-1].append(line.number)
        previous = line
    for file, found in runs.items():
        yield f"{file}:" + ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in found)
