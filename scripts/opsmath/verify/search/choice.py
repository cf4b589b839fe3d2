"""Which of the calls that a sweep found are run through the kernel."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from opsmath.verify.search.archive import Feature, Kind
from opsmath.verify.search.questions import Find

_KEY_ELEMENTS = 2**26  # of the largest call that is run with data for the sake of a tiling key
_ALWAYS = 2**20  # a call up to this size is run for a new path, however little is left
_MAX_PATHS = 300


@dataclass
class Allowance:
    """What is left for one dtype row. Counts, not times, so that every run makes the same choice."""

    cases: int  # for boundaries, sizes and constants
    elements: int  # for those
    path_elements: int


def choose(finds: Sequence[Find], allowance: Allowance) -> Iterator[tuple[Find, bool]]:
    """Each with whether it gets data. One that is too large for that is tiled, and rehearsed where that is possible."""
    shown: set[Feature] = set()
    paths = 0
    for find in _in_turn(finds):
        if not (wanted := find.holds - shown):
            continue
        kind, work = min(feature[0] for feature in wanted), find.cost.work
        if kind <= Kind.PATH:
            paths += kind is Kind.PATH
            if paths > _MAX_PATHS and kind is Kind.PATH:
                continue
            with_data = work <= (_KEY_ELEMENTS if kind is Kind.KEY else max(_ALWAYS, allowance.path_elements))
            allowance.path_elements -= work * with_data
        elif allowance.cases > 0 and work <= allowance.elements:
            allowance.cases, allowance.elements, with_data = allowance.cases - 1, allowance.elements - work, True
        else:
            continue
        shown |= find.shows if with_data and not find.cost.uncompared else find.holds
        yield find, with_data


def _in_turn(finds: Sequence[Find]) -> list[Find]:
    """Faults, keys and paths come first. The other kinds take turns, each from its smallest call upward."""
    turns: dict[Kind, int] = {}
    ordered = []
    for find in sorted(finds, key=lambda find: (find.cost.work, find.kind)):
        turns[find.kind] = turns.get(find.kind, 0) + 1
        share = 3 if find.kind is Kind.CONSTANT else 1
        ordered.append(((0, find.kind) if find.kind <= Kind.PATH else (turns[find.kind] / share, find.kind), find))
    return [find for _, find in sorted(ordered, key=lambda pair: pair[0])]
