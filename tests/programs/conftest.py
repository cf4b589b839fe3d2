from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def sources():
    return Path(__file__).with_name("sources")
