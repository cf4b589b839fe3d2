"""The reference of the test operator."""

import numpy as np


def picky(x, tables, picks, offset, *, factor, mode, steps):
    picked = np.maximum.reduce(tables)[picks]
    return np.maximum({"plain": x, "negated": -x}[mode] * factor, np.maximum(picked, offset[0] + steps))
