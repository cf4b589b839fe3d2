import numpy as np


def round_to(x: np.ndarray, decimals: int = 0) -> np.ndarray:
    """As in torch.round, each step is rounded to float32. That matters near a half, and where a step overflows."""
    if x.dtype.kind == "i":
        return x
    with np.errstate(all="ignore"):
        x, scale = x.astype(np.float32), np.float32(np.float64(10) ** abs(decimals))
        return np.rint(x / scale) * scale if decimals < 0 else np.rint(x * scale) / scale
