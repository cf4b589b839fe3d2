import numpy as np


def mat_mul(
    x1: np.ndarray,
    x2: np.ndarray,
    bias: np.ndarray | None = None,
    transpose_x1: bool = False,
    transpose_x2: bool = False,
) -> np.ndarray:
    product: np.ndarray = (x1.T if transpose_x1 else x1) @ (x2.T if transpose_x2 else x2)
    return product if bias is None else product + bias
