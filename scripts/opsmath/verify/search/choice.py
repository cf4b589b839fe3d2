"""Which of the calls that a sweep found are run through the kernel."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from opsmath.verify.search.archive import Feature, Kind
from opsmath.verify.search.questions import Find

_MAX_PATHS = 300
_SMALL = 2**14  # elements; such a call costs hardly more than any case does
# For each turn of a number that is only beside a constant of the kernel, a multiple of one, or the hardware's.
_TURNS_OF_A_KIND, _TURNS_OF_A_CONSTANT = 10, 5


@dataclass
class Allowance:
    """What is left for one dtype row. Counts, not times, so that every run makes the same choice."""

    cases: int  # for boundaries, sizes and constants
    elements: int  # for those
    path_elements: int
    always: int  # a call up to this size is run for a new path, however little is left
    for_a_key: int

    @staticmethod
    def of(parts: int, size_share: float) -> "Allowance":
        """One of so many parts of the whole, for a kernel that can be given this share of the usual sizes."""
        sizes = (2**23 // parts, 2**24 // parts, 2**20, 2**26)
        return Allowance(max(16, 160 // parts), *(int(size * size_share) for size in sizes))


def choose(finds: Sequence[Find], allowance: Allowance, compared_with: Collection[int]) -> Iterator[tuple[Find, bool]]:
    """Each with whether it gets data. One that is too large for that is tiled, and rehearsed where that is possible."""
    shown: set[Feature] = set()
    paths = 0
    for find in _in_turn(finds, compared_with):
        if not (wanted := find.holds - shown):
            continue
        kind, work = min(feature[0] for feature in wanted), find.cost.work
        if kind <= Kind.PATH:
            paths += kind is Kind.PATH
            if paths > _MAX_PATHS and kind is Kind.PATH:
                continue
            with_data = work <= (
                allowance.for_a_key if kind is Kind.KEY else max(allowance.always, allowance.path_elements)
            )
            allowance.path_elements -= work * with_data
        elif allowance.cases > 0 and work <= max(_SMALL, allowance.elements):
            allowance.cases, allowance.elements, with_data = allowance.cases - 1, allowance.elements - work, True
        else:
            continue
        shown.update(find.shows.features() if find.shows and with_data and not find.cost.uncompared else find.holds)
        yield find, with_data


def _in_turn(finds: Sequence[Find], compared_with: Collection[int]) -> list[Find]:
    """Faults, keys and paths come first. Then each other kind and each constant take turns, from the smallest call."""
    turns: Counter[object] = Counter()

    def place(find: Find) -> tuple[float, Kind]:
        if find.kind <= Kind.PATH:
            return 0, find.kind
        if find.kind is not Kind.CONSTANT:
            turns[find.kind] += 1
            return turns[find.kind] / _TURNS_OF_A_KIND, find.kind
        constants = [feature[-1] for feature in find.holds if feature[0] is Kind.CONSTANT]
        turns.update(("constant", constant) for constant in constants)
        return min(
            turns["constant", n] / (_TURNS_OF_A_CONSTANT if n in compared_with else 1) for n in constants
        ), find.kind

    return sorted(sorted(finds, key=lambda find: (find.cost.work, find.kind)), key=place)
