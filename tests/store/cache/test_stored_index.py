"""The stored index is the one that a single pass would build, and can be lost at any moment."""

import random
import re
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path

import pytest

from domain.base import series
from domain.base.refusals import Conflict, Invalid
from domain.engine.entries import canonical
from domain.housekeeping import settings
from domain.model.access import ADMIN
from projections.base.translator import ENGLISH
from projections.dice import dice_stats, rolls
from projections.indexes.index import VERSION, LogIndex, index_of, open_disputes
from projections.roster import totals, track_history
from projections.search import search
from store.cache import growing_index
from tests.domain.play import OPENING, PLAYS
from tests.domain.random_fights import FIGHTS
from tests.domain.random_rulings import any_ruling, ruling_on_combat, undo_the_latest
from tests.domain.random_scene import Pass, Scene
from tests.store.play import Game, seeded_diary
from tests.store.stored_indexes import (
    assert_stored_as_built_afresh,
    delete_the_index,
    pages_afresh,
    stored_pages,
)
from tests.table import ADMIN_TOKEN, Server, answered, bearer

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture
def small_pages(monkeypatch):
    """So that a short campaign fills many pages, and is saved often."""
    monkeypatch.setattr(series, "ROWS", 8)
    monkeypatch.setattr(growing_index, "SAVE_EVERY", 7)
    monkeypatch.setattr(growing_index, "SAVE_A_LONG_PASS_EVERY", 20)


def answers(view):
    return (
        search.entries(view, ENGLISH, 30, None, q="o", newest_first=True),
        search.entries(view, ENGLISH, 30, None, status="struck"),
        rolls.rolls(view, 1000, None, since=0),
        track_history.changes(view, 1000, None),
        totals.characters(view, 100, None),
        totals.missions(view, 100, None),
        dice_stats.stats(view),
        open_disputes(view),
    )


@pytest.mark.usefixtures("small_pages")
@pytest.mark.parametrize("seed", range(3))
def test_random_play_on_two_workers_keeps_it_as_built_afresh(database_url, seed):
    luck, stored_at = random.Random(seed), set()
    stretch = [*[PLAYS.pick] * 25, any_ruling, undo_the_latest, any_ruling]
    stretch += [*[FIGHTS.pick] * 15, ruling_on_combat, any_ruling]
    with ExitStack() as running:

        def start():
            return running.enter_context(seeded_diary(database_url, luck.random()))

        workers = [start(), start()]
        id = workers[0].found(ADMIN, settings.found.body(name="Siwa")).id
        for play in (*OPENING, *stretch * 6):
            diary = luck.choice(workers)
            with suppress(Pass, Conflict, Invalid):
                order, subject, body = play(Scene(view := diary.open(id), luck))
                body |= {"cascade": True} if order.kind == "ruling" else {}
                diary.submit(view, ADMIN, order, order.body.model_validate(body), subject)
            chance = luck.random()
            if chance < 0.3:
                index_of(diary.open(id))
            elif chance < 0.35:  # It dies with whatever it had not saved.
                diary.close()
                workers[workers.index(diary)] = diary = start()
            elif chance < 0.36:
                delete_the_index(diary)
            elif chance < 0.4:
                stored_at.add(assert_stored_as_built_afresh(diary, id))
        moments = [diary.open(id).head, luck.randint(1, diary.open(id).head)]
        found = [[answers(each.open(id).at(n)) for n in moments] for each in (*workers, start())]
        assert_stored_as_built_afresh(workers[0], id)
        delete_the_index(workers[0])
        assert found == [[answers(start().open(id).at(n)) for n in moments]] * 3
    assert len(stored_at) > 2


@pytest.mark.usefixtures("small_pages")
@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM wardiary_index",
        "DELETE FROM wardiary_index WHERE page = 1",
        "UPDATE wardiary_index SET data = substr(data, 1, 12) WHERE page = 0",
        "UPDATE wardiary_index SET data = substr(data, 2) WHERE page = -1",
        "UPDATE wardiary_index SET entry = entry - 1 WHERE page = -1",
        "UPDATE wardiary_index SET entry = 5000 WHERE page = -1",
    ],
)
def test_harm_to_it_changes_no_answer_and_is_mended(database_url, harm):
    with seeded_diary(database_url) as diary, seeded_diary(database_url) as reading:
        (game := Game(diary)).play(70)
        wanted = answers(game.view)
        index_of(reading.open(game.id))  # It has opened the index, and has yet to read its pages.
        diary.database.change(harm)
        with seeded_diary(database_url) as restarted:
            assert answers(restarted.open(game.id)) == wanted
        if "page = 1" not in harm:  # A series that has lost its end shows only in the count.
            diary.database.change(harm)
        assert answers(reading.open(game.id)) == wanted
        with seeded_diary(database_url) as restarted:
            assert answers(restarted.open(game.id)) == wanted
        assert assert_stored_as_built_afresh(diary, game.id) == 70


def test_the_version_is_raised_when_the_series_are_filled_otherwise(sqlite_url):
    """Or what an earlier Wardiary stored would be taken for today's. Raise it, and pin again."""
    digest = sha256()
    with Server(sqlite_url) as server:
        for name in ("every-event", "combat", "archive", "secrets", "by-post"):
            export = (FIXTURES / f"format-1-{name}.jsonl").read_bytes()
            sent = server.client.post(
                "/api/v1/imports", content=export, headers=bearer(ADMIN_TOKEN)
            )
            view = server.diary.open(answered(sent, 201)["id"])
            pages = pages_afresh(view, view.head - 1)  # The import dates its own entry.
            digest.update(canonical(sorted([repr(name), repr(pages[name])] for name in pages)))
    assert (VERSION, series.ROWS, digest.hexdigest()[:16]) == (4, 512, "0606648ee9a6ed90")


def test_no_two_kinds_of_row_have_one_name():
    """A stored series is known by the name of its rows' class."""
    sources = (Path(__file__).parents[3] / "projections" / "indexes").glob("*.py")
    names = [
        n for file in sources for n in re.findall(r"(?m)^class (\w+)", file.read_text("utf-8"))
    ]
    assert len(names) == len(set(names)) > 30


def test_a_rebuild_throws_it_away(sqlite_url):
    with seeded_diary(sqlite_url) as diary:
        (game := Game(diary)).play(105)
        game.view.index(LogIndex)
        assert stored_pages(diary, game.id)[0] == 105
        diary.rebuild(game.id)
        assert stored_pages(diary, game.id) == (0, {})


@pytest.mark.usefixtures("small_pages")
def test_a_reader_of_the_past_outlasts_the_loss_of_an_index_from_further_on(sqlite_url):
    with seeded_diary(sqlite_url) as diary, seeded_diary(sqlite_url) as behind:
        (game := Game(diary)).play(20)
        wanted = answers(past := game.view)
        reading = behind.open(game.id)
        game.play(90, seed=2)
        index_of(game.view)
        assert index_of(reading).rolls.all.length_at(past.head) > 1
        delete_the_index(diary)
        index = reading._history.index._opened.index
        assert len(list(index.words.written.rows(past.head))) == past.head
        assert answers(reading) == wanted


@pytest.mark.usefixtures("small_pages")
def test_a_pass_tries_once_to_store_it_in_a_database_that_takes_no_write(sqlite_url, caplog):
    with seeded_diary(sqlite_url) as diary:
        (game := Game(diary)).play(90)
        diary.database.change(
            "CREATE TRIGGER full BEFORE INSERT ON wardiary_index"
            " BEGIN SELECT RAISE(ABORT, 'database or disk is full'); END"
        )
        found = answers(game.view)
        assert caplog.text.count("The index was not stored") == 1
        diary.database.change("DROP TRIGGER full")
        game.play(100)
        assert answers(game.view.at(90)) == found
        index_of(game.view)
        assert assert_stored_as_built_afresh(diary, game.id) == 100
