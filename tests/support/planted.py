"""The test operators of --verify, and the numbers of the faults that they can be given."""

import re

from opsmath.base.paths import ROOT

OPERATORS = ROOT / "tests" / "verify" / "operators"


def faults_in(operator):
    header = (OPERATORS / operator / "op_kernel" / f"{operator}_tiling_data.h").read_text()
    return {name: number for number, name in enumerate(re.findall(r"^    (\w+),$", header, re.MULTILINE))}


FAULTS = faults_in("triple")
