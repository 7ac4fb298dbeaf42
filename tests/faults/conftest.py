import pytest

from tests.faults.servers import Server


@pytest.fixture
def server(database_url, tmp_path):
    with Server(database_url, tmp_path) as server:
        yield server
