import pytest

from tests.domain.company import Company


@pytest.fixture
def co(table):
    return Company(table)
