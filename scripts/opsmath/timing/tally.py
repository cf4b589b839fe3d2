"""What one block's steps add up to, whenever they run."""

from collections import defaultdict

import numpy as np

from opsmath.timing.records import SITE_ACCOUNT, STEP_MENDS, Mend
from opsmath.trace import Records


class Tally:
    """The lists are by site, and are the fields of SITE_ACCOUNT."""

    def __init__(self, sites: int, mends: frozenset[Mend], is_cube: bool) -> None:
        self._mends, self._is_cube = mends, is_cube
        self._relief: dict[tuple[int, Mend], float] = defaultdict(float)
        self.scalar_time = [0.0] * sites
        self.instructions, self.read, self.written, self.bursts, self.rough = ([0] * sites for _ in range(5))
        self.work = 0.0

    def mends(self, mend: Mend, site: int, amount: float = 1) -> bool:
        """Whether the replay takes this fault out. If so, notes `amount` of it at the site."""
        if mend not in self._mends:
            return False
        self._relief[site, mend] += amount
        return True

    def account(self, blocks: int, sites: Records) -> None:
        """Adds so many blocks like this one to the launch's table."""
        for (site, mend), amount in self._relief.items():
            sites["relief"][site, STEP_MENDS.index(mend)] += blocks * amount
            sites["mended_on_cubes"][site] |= self._is_cube
        for field in set(SITE_ACCOUNT.names or ()) - {"relief", "mended_on_cubes"}:
            sites[field] += blocks * np.array(getattr(self, field), sites[field].dtype)
