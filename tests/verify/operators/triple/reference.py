"""References for the test operator."""

import numpy as np


def triple(x, axis=0):
    return x * 3


def remainder(x):
    return np.fmod(x, 3)
