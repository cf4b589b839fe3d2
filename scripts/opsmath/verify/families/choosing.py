"""Choosing among the cases of other families those to run again in another way."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from opsmath.cases.case import Case

_MAX_GUESSED = 32  # of a family in a dtype row


def is_plain_call(case: Case) -> bool:
    return not (case.inplace or case.misuse or case.chip)


def for_each_setting(cases: Sequence[Case]) -> list[Case]:
    """In each row, a small case for each choice of attributes, given values, absent inputs and lengths of lists."""
    by_row: dict[tuple[str, ...], dict[str, Case]] = defaultdict(dict)
    # Below a few dozen elements, a setting may make no difference.
    for case in sorted(cases, key=lambda case: (case.guessed, case.size < 32, case.size)):
        counts = {name: len(case.shapes_of(name)) for name in case.shapes}
        setting = repr([sorted(each.items()) for each in (case.attributes, case.values, counts)])
        by_row[case.dtypes].setdefault(setting, case)
    return thinned(case for settings in by_row.values() for case in settings.values())


def thinned(cases: Iterable[Case]) -> list[Case]:
    """The search guesses hundreds of calls. An even sample of them is kept, and all the others."""
    stated: list[Case] = []
    guessed: dict[tuple[object, ...], list[Case]] = defaultdict(list)
    for case in cases:
        (guessed[case.dtypes, case.family] if case.guessed else stated).append(case)
    return stated + [case for group in guessed.values() for case in group[:: len(group) // _MAX_GUESSED + 1]]
