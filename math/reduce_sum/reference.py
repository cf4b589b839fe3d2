"""torch.sum with the input's dtype, so integers wrap."""

import numpy as np


def reduce_sum(x, *, dims, keep_dims):
    return np.sum(x, axis=tuple(dims) if dims and x.ndim else None, keepdims=keep_dims, dtype=x.dtype)
