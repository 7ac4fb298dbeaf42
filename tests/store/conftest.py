import pytest

from tests.store.play import Game, seeded_diary


@pytest.fixture
def game(sqlite_url):
    with seeded_diary(sqlite_url) as diary:
        yield Game(diary)


@pytest.fixture
def any_game(database_url):
    with seeded_diary(database_url) as diary:
        yield Game(diary)
