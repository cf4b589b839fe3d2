"""torch.argmax: the first of equal maxima wins, and so does the first NaN."""

import numpy as np


def arg_max(x, *, dim, keepdim):
    return np.argmax(x, axis=dim if x.ndim else None, keepdims=keepdim)
