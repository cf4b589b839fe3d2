"""References for the test operator."""

import numpy as np


def triple(x, axis=0):
    return x * 3


def remainder(x):
    return np.fmod(x, 3)


def inexact_unless_one_row(x):
    """As a sum over rows is. It is a little off, so that the kernel fails if it is taken for exact."""
    return x if len(x) == 1 else x * 3 * (1 + 2**-24)
