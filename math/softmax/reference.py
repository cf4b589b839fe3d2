import numpy as np


def softmax(x: np.ndarray, dim: int = -1) -> np.ndarray:
    lines = np.atleast_1d(x)
    powers = np.exp(lines - np.max(lines, axis=dim, keepdims=True, initial=-np.inf))
    return np.reshape(powers / np.sum(powers, axis=dim, keepdims=True), x.shape)
