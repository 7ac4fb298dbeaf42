import pytest

from tests.projections.play import muster


@pytest.fixture
def party(table):
    """A table with three heroes, their car and an escort: entries 2 to 6."""
    muster(table)
    return table
