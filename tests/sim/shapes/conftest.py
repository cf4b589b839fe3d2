import pytest

from support import shapes


@pytest.fixture(autouse=True, scope="module")
def kernels():
    """Under this name, the page of APIs finds them."""
    return shapes.kernels()
