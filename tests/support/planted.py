"""The test operators of --verify, and the numbers of the faults that `triple` can be given."""

import re

from opsmath.base.paths import ROOT

OPERATORS = ROOT / "tests" / "verify" / "operators"
_HEADER = (OPERATORS / "triple" / "op_kernel" / "triple_tiling_data.h").read_text()
FAULTS = {name: number for number, name in enumerate(re.findall(r"^    (\w+),$", _HEADER, re.MULTILINE))}
