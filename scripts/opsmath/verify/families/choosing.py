"""Choosing among the cases of other families those to run again in another way."""

from collections import defaultdict
from collections.abc import Sequence

from opsmath.cases.case import Case

_MAX_GUESSED_SETTINGS = 32  # of a dtype row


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
    chosen = []
    for settings in by_row.values():
        guessed = [case for case in settings.values() if case.guessed]
        stride = len(guessed) // _MAX_GUESSED_SETTINGS + 1
        chosen += [*(case for case in settings.values() if not case.guessed), *guessed[::stride]]
    return chosen
