from pathlib import Path

import pytest

from support.aclnn import Library
from support.cli import build


@pytest.fixture(scope="session")
def package():
    return build("floor", "mixed", "cast", "positives", ops_dir=Path(__file__).parent / "operators")


@pytest.fixture(scope="session")
def api(package):
    return Library(package)
