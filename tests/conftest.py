import pytest
from hypothesis import settings

from opsmath.build.simulator import build_simulator

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def simulator():
    return build_simulator()
