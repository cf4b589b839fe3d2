import numpy as np


def cumsum(x: np.ndarray, dim: int = -1) -> np.ndarray:
    return np.reshape(np.cumsum(np.atleast_1d(x), axis=dim, dtype=x.dtype), x.shape)
