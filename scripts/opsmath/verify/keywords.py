"""What a -k expression is sure to leave out, so that those cases need not be derived."""

from dataclasses import dataclass

from opsmath.cases.case import Case

# Those whose cases are made for one dtype row, from nothing that another row or the search has found.
_PLAIN = frozenset(("example", "rank", "empty", "matrix", "view", "refused"))
_SIZED = frozenset(("small", "boundary", "inplace", "special", "wide", "every", "pattern", "absent"))
_OF_ALL_ROWS = frozenset(("huge", "null", "mismatch", "passthrough"))


@dataclass(frozen=True)
class Keywords:
    beginnings: tuple[str, ...] | None  # every selected name has one of these; None if that is not known

    @staticmethod
    def of(expression: str | None) -> "Keywords":
        """Only a plain expression is understood, in which each alternative names a family, as `rank-float32` does."""
        if not expression or "(" in expression or "not" in expression.split():
            return Keywords(None)
        naming = [list(filter(_names_a_family, each.split())) for each in expression.split(" or ")]
        return Keywords(tuple(words[0] for words in naming) if all(naming) else None)

    @property
    def need_search(self) -> bool:
        return self.beginnings is None

    def need_row(self, row: Case) -> bool:
        return self._need(_PLAIN | _SIZED, row)

    def need_sizes(self, row: Case) -> bool:
        """Whether it takes the launches that show where the row's tiles and cores begin."""
        return self._need(_SIZED, row)

    def need_huge(self) -> bool:
        return self.beginnings is None or "huge" in map(_family, self.beginnings)

    def _need(self, families: frozenset[str], row: Case) -> bool:
        dtypes = "".join(f"{name}-" for name in dict.fromkeys(row.dtypes))
        rests = [word.lower().partition("-")[2] for word in self.beginnings or () if _family(word) in families]
        return self.beginnings is None or any(rest.startswith(dtypes) or dtypes.startswith(rest) for rest in rests)


def _names_a_family(word: str) -> bool:
    """The bare word `example` also stands in the labels of other families."""
    return _family(word) in _PLAIN | _SIZED | _OF_ALL_ROWS and word != "example"


def _family(word: str) -> str:
    return word.partition("-")[0]
