import numpy as np
import pytest


@pytest.fixture(autouse=True)
def overflow_is_meant():
    with np.errstate(all="ignore"):
        yield


@pytest.fixture(autouse=True, scope="module")
def kernels(request):
    """Under this name, the page of APIs finds them."""
    return request.module.calls.kernels
