"""Which of somebody else's names means the same as one of an OpDef's."""

from collections.abc import Iterable

from opsmath.operator.names import folded

AXIS_NAMES = ("axis", "axes", "dim", "dims", "dimension")
KEEP_NAMES = ("keepdim", "keepdims")
_SYNONYMS = (AXIS_NAMES, KEEP_NAMES, ("eps", "epsilon"))


def namesakes(names: Iterable[str], others: Iterable[str]) -> dict[str, str]:
    """Pairs those that differ only in letter case and underscores, and then synonyms. None is paired twice."""
    names, free = list(names), list(others)
    pairs: dict[str, str] = {}
    for meaning in (str, folded, _meaning):
        for name in names:
            if name not in pairs and (found := [other for other in free if meaning(other) == meaning(name)]):
                pairs[name] = found[0]
                free.remove(found[0])
    return pairs


def _meaning(name: str) -> str:
    return next((group[0] for group in _SYNONYMS if folded(name) in group), folded(name))
