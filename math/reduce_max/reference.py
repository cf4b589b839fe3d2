"""torch.amax."""

import numpy as np


def reduce_max(x, *, dims, keep_dims):
    return np.max(x, axis=tuple(dims) if dims and x.ndim else None, keepdims=keep_dims)
