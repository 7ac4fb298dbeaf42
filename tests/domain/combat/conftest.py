import pytest

from tests.domain.skirmish import take_the_field


@pytest.fixture
def field(table):
    return take_the_field(table)


@pytest.fixture(params=["deluxe", "adventure"])
def either(request, table):
    """An empty campaign of each edition."""
    return table.another(edition=request.param)
